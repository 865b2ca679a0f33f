import { createHash } from 'node:crypto';
import type { Action } from '../domain/state';
import { listed } from '../util/wording';
import { Halt } from './halt';

const WARN_AT = 3;
const STOP_AT = 5;

/**
 * Counts how often a call gave the same result on the same files, which catches cycles of any length, and how often the
 * workspace made the same step between two versions. A turn that does anything new is no repeat.
 */
export class StallDetector {
  readonly #counts = new Map<string, number>();
  #snapshot: string | undefined;

  /** After the user has spoken, a repeat may be what they asked for. */
  reset(): void {
    this.#counts.clear();
  }

  /** Gives a warning for the model, or ends the run. */
  after(actions: readonly Action[]): string | undefined {
    // Beside other calls, fresh notes and a fresh proposal are no progress.
    const acting = actions.filter(
      ({ call }) => call.name !== 'finish' && call.name !== 'update_notes',
    );
    const working = acting.length > 0 ? acting : actions;
    const signatures = new Set(working.map(signatureOf));
    const repeats =
      signatures.size > 0
        ? Math.min(...[...signatures].map((signature) => this.#count(signature)))
        : 0;
    const flips = Math.max(0, ...actions.map(({ snapshotAfter }) => this.#stepTo(snapshotAfter)));

    const times = Math.max(repeats, flips);
    if (times < WARN_AT) return undefined;
    const what =
      repeats >= flips
        ? `repeated the same call (${listed([...new Set(working.map(({ call }) => call.name))])}) with the same result`
        : 'changed the files back and forth between the same versions';
    if (times >= STOP_AT)
      throw new Halt({
        reason: 'stalled',
        detail: `The model ${what} ${times} times, despite a warning.`,
      });
    return (
      `You have ${what} ${times} times. Doing it again will show nothing new, and will end the run. ` +
      'What should your next step establish? Try something else, or finish as blocked.'
    );
  }

  #stepTo(snapshot: string | undefined): number {
    const from = this.#snapshot;
    this.#snapshot = snapshot;
    return from === undefined || from === snapshot ? 0 : this.#count(`${from} ${snapshot}`);
  }

  #count(key: string): number {
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return count;
  }
}

function signatureOf({ call, result, snapshotAfter }: Action): string {
  return createHash('sha1')
    .update(
      [call.name, canonical(call.arguments), result?.gist ?? result?.output, snapshotAfter].join(
        '\0',
      ),
    )
    .digest('base64');
}

/** The order of keys and the spacing make no new call. */
function canonical(json: string): string {
  try {
    return JSON.stringify(
      Object.entries(JSON.parse(json) as object).sort(([one], [other]) => one.localeCompare(other)),
    );
  } catch {
    return json;
  }
}
