// A file that a command made may be another under a new name. It goes only if that one comes back.
import type { EventOf } from '../domain/events';
import type { ChangeEntry } from '../domain/state';
import { entriesSince } from '../state';
import type { ReviewContext } from './context';

export interface Origins {
  /** The paths that its contents may have come from. */
  paths: Set<string>;
  /** It came from a place that no snapshot holds. */
  isUnseen: boolean;
}

/** The files that went during one command. */
interface Removals {
  byHash: Map<string, string[]>;
  /** Those whose names other contents took. */
  replacedByHash: Map<string, string[]>;
  /** Those of which the store has no copy. */
  lost: string[];
}

export class Moves {
  readonly #removals = new Map<EventOf<'changed'>, Removals>();

  /** It overlooks the moves among the run's first `historyLength` entries. */
  constructor(
    private readonly run: ReviewContext,
    private readonly historyLength = 0,
  ) {}

  async originsOf(path: string): Promise<Origins> {
    const paths = new Set([path]);
    let isUnseen = false;
    // The loop also visits the paths that it adds, since a file can be moved twice.
    for (const current of paths) {
      for (const entry of entriesSince(this.run.log.state, current, this.historyLength)) {
        if (entry.type !== 'changed' || entry.owner === 'run') continue;
        if (entry.event.movedIn?.includes(current)) isUnseen = true;
        for (const source of await this.#sourcesOf(entry)) paths.add(source);
      }
    }
    paths.delete(path);
    return { paths, isUnseen };
  }

  /** A new file may also be the packed or converted form of one that is lost. */
  async #sourcesOf({ change, event }: ChangeEntry): Promise<string[]> {
    if (!change.after) return [];
    const { byHash, replacedByHash, lost } =
      this.#removals.get(event) ?? (await this.#findRemovals(event));
    const { hash } = change.after;
    if (change.before) return byHash.get(hash) ?? [];
    return byHash.get(hash) ?? replacedByHash.get(hash) ?? lost;
  }

  async #findRemovals(event: EventOf<'changed'>): Promise<Removals> {
    const removals: Removals = { byHash: new Map(), replacedByHash: new Map(), lost: [] };
    for (const { path, before, after } of [...event.changes, ...(event.leftovers ?? [])]) {
      if (!before) continue;
      const paths = after ? removals.replacedByHash : removals.byHash;
      paths.set(before.hash, [...(paths.get(before.hash) ?? []), path]);
      if (!after && !(await this.run.workspace.canRestore(before))) removals.lost.push(path);
    }
    this.#removals.set(event, removals);
    return removals;
  }
}
