import { createHash } from 'node:crypto';
import type { Action } from '../domain/state';
import type { Toolbox } from '../tools';
import { parseJson } from '../util/json';
import { listed } from '../util/wording';
import { Halt } from './halt';

const WARN_AT = 3;
const STOP_AT = 5;
const FLIPPED = 'changed the files back and forth between the same versions';

/**
 * Counts repeats: how often a call gave the same result on the same files, which catches cycles of
 * any length. Also counts flips: how often the files made the same step between two versions.
 */
export class StallDetector {
  readonly #counts = new Map<string, number>();
  #snapshot: string | undefined;

  constructor(private readonly toolbox: Toolbox) {}

  /** After the user has spoken, a repeat may be what they asked for. */
  reset(): void {
    this.#counts.clear();
  }

  /** Gives a warning for the model, or ends the run. */
  after(actions: readonly Action[]): string | undefined {
    const work = this.#workAmong(actions);
    const repeats = this.#countRepeats(work);
    const flips = Math.max(0, ...actions.map((action) => this.#countFlip(action)));
    const times = Math.max(repeats, flips);
    if (times < WARN_AT) return undefined;

    const what = repeats >= flips ? describeRepeat(work) : FLIPPED;
    if (times >= STOP_AT) {
      const detail = `The model ${what} ${times} times, despite a warning.`;
      throw new Halt({ reason: 'stalled', detail });
    }
    return (
      `You have ${what} ${times} times. Doing it again will show nothing new, and will end the run. ` +
      'What should your next step establish? Try something else, or finish as blocked.'
    );
  }

  /** Beside other calls, fresh notes and a fresh proposal are no progress. */
  #workAmong(actions: readonly Action[]): readonly Action[] {
    const work = actions.filter(({ call }) => this.toolbox.countsAsWork(call));
    return work.length > 0 ? work : actions;
  }

  /** The least count decides, since a turn that does anything new is no repeat. */
  #countRepeats(actions: readonly Action[]): number {
    if (actions.length === 0) return 0;
    const signatures = [...new Set(actions.map(signatureOf))];
    return Math.min(...signatures.map((signature) => this.#count(signature)));
  }

  #countFlip({ snapshotAfter: to }: Action): number {
    const from = this.#snapshot;
    this.#snapshot = to;
    if (from === undefined || from === to) return 0;
    return this.#count(`${from} ${to}`);
  }

  #count(key: string): number {
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return count;
  }
}

function describeRepeat(actions: readonly Action[]): string {
  const names = new Set(actions.map(({ call }) => call.name));
  return `repeated the same call (${listed([...names])}) with the same result`;
}

function signatureOf({ call, result, snapshotAfter }: Action): string {
  const repeatKey = result?.gist ?? result?.output;
  const parts = [call.name, canonical(call.arguments), repeatKey, snapshotAfter];
  return createHash('sha1').update(parts.join('\0')).digest('base64');
}

/** The order of keys and the spacing make no new call. */
function canonical(json: string): string {
  const value = parseJson(json);
  if (typeof value !== 'object' || value === null) return json;
  const entries = Object.entries(value).sort(([one], [other]) => one.localeCompare(other));
  return JSON.stringify(entries);
}
