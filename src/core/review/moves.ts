// A file that a command made may be another under a new name. It goes only if that one comes back.
import type { EventOf } from '../domain/events';
import type { ChangeEntry } from '../domain/state';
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
  /** Those of which the store has no copy. */
  lost: string[];
}

export class Moves {
  readonly #removals = new Map<EventOf<'changed'>, Removals>();

  constructor(private readonly run: ReviewContext) {}

  async originsOf(path: string): Promise<Origins> {
    const paths = new Set([path]);
    let isUnseen = false;
    // The loop also visits the paths that it adds, since a file can be moved twice.
    for (const current of paths) {
      for (const entry of this.run.log.state.histories.get(current) ?? []) {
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
    const { byHash, lost } = this.#removals.get(event) ?? (await this.#findRemovals(event));
    return byHash.get(change.after.hash) ?? (change.before ? [] : lost);
  }

  async #findRemovals(event: EventOf<'changed'>): Promise<Removals> {
    const removals: Removals = { byHash: new Map(), lost: [] };
    for (const { path, before, after } of [...event.changes, ...(event.leftovers ?? [])]) {
      if (after || !before) continue;
      removals.byHash.set(before.hash, [...(removals.byHash.get(before.hash) ?? []), path]);
      if (!(await this.run.workspace.canRestore(before))) removals.lost.push(path);
    }
    this.#removals.set(event, removals);
    return removals;
  }
}
