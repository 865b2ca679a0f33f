import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descend, forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf } from '../disk/files';
import { childOf, onDisk } from '../disk/names';
import type { Filler } from './filler';
import type { Layout } from './layout';
import type { Plan } from './plan';
import { removeTree } from './temporary';

const STAMP = '.proofloop-clock';
const TICK_TRIES = 10;

/**
 * Keeps a temporary folder equal to a plan, at the cost of what differs from the last one and what
 * tests did to it.
 */
export class Mirror {
  #held: { plan: Plan; since: number } | undefined;
  /** A test can swap two folders without touching a file in them. */
  readonly #folderIdentities = new Map<string, string | undefined>();

  constructor(readonly layout: Layout) {}

  /** Gives the snapshot's files whose bytes were nowhere to be had. */
  async sync(plan: Plan, filler: Filler, signal: AbortSignal): Promise<string[]> {
    const intact = await this.#clear(plan, signal);
    this.#held = undefined;
    const { temporary } = this.layout;
    await forEachLimited(
      [...plan.folders].filter((folder) => !intact.has(folder)),
      async (folder) => {
        await mkdir(onDisk(temporary, folder), { recursive: true });
        this.#folderIdentities.set(folder, await this.#identityOf(folder));
      },
    );
    const missing = await filler.fill(plan, intact);
    this.#held = { plan, since: await this.#nextTick() };
    return missing;
  }

  /** Removes all that is unplanned, outdated or touched, and gives the places that are left. */
  async #clear(plan: Plan, signal: AbortSignal): Promise<Set<string>> {
    const { temporary } = this.layout;
    const intact = new Set<string>();
    await mkdir(temporary, { recursive: true, mode: 0o700 });
    await descend([''], async (folder) => {
      signal.throwIfAborted();
      const below: string[] = [];
      await forEachLimited(await entriesOf(temporary, folder), async ({ name, kind }) => {
        const place = childOf(folder, name);
        if (!(await this.#canStay(place, kind === 'folder', plan))) {
          return removeTree(temporary, place);
        }
        intact.add(place);
        if (kind === 'folder') below.push(place);
      });
      return below;
    });
    return intact;
  }

  async #canStay(place: string, isFolder: boolean, plan: Plan): Promise<boolean> {
    if (isFolder !== plan.folders.has(place)) return false;
    if (isFolder) return (await this.#identityOf(place)) === this.#folderIdentities.get(place);
    const key = plan.keyOf(place);
    if (key === undefined || key !== this.#held?.plan.keyOf(place)) return false;
    return (
      ((await statsOf(onDisk(this.layout.temporary, place)))?.ctimeMs ?? Infinity) <
      this.#held.since
    );
  }

  async #identityOf(folder: string): Promise<string | undefined> {
    const stats = await statsOf(onDisk(this.layout.temporary, folder));
    return stats && `${stats.ino}:${stats.mode}`;
  }

  /**
   * A time by the file system's clock that is after all our writes. If the clock is slow, some
   * files are just written again.
   */
  async #nextTick(): Promise<number> {
    const file = join(this.layout.temporary, STAMP);
    const stamp = async (): Promise<number> => {
      await writeFile(file, '.');
      return (await lstat(file)).ctimeMs;
    };
    const first = await stamp();
    for (let tries = 0; tries < TICK_TRIES; tries++) {
      const now = await stamp();
      if (now > first) return now;
      await sleep(2);
    }
    return first;
  }
}
