import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descend, forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf } from '../disk/files';
import { childOf, onDisk } from '../disk/names';
import { BULK_GIT_PLACE } from './bulk-checkout';
import { KEPT_OUTPUT_PLACE } from './kept-output';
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

  constructor(private readonly layout: Layout) {}

  /** By the file system's clock, a time after our last write and before that of any test. */
  get syncedAt(): number {
    return this.#held?.since ?? 0;
  }

  /** Clears the folder and makes the folders in it. `fill` writes all that is not intact. */
  async sync<T>(
    plan: Plan,
    signal: AbortSignal,
    fill: (intact: ReadonlySet<string>) => Promise<T>,
  ): Promise<T> {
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
    const result = await fill(intact);
    this.#held = { plan, since: await this.#nextTick() };
    return result;
  }

  /** The places that were written since `sync`. Undefined if one of the snapshot is among them. */
  async writtenBesideSnapshot(): Promise<string[] | undefined> {
    if (!this.#held) return undefined;
    const { plan, since } = this.#held;
    const { temporary, topPlace } = this.layout;
    const ours = [STAMP, KEPT_OUTPUT_PLACE, BULK_GIT_PLACE, `${topPlace}/.git`];
    const written: string[] = [];
    await descend([''], async (folder) => {
      const below: string[] = [];
      await forEachLimited(await entriesOf(temporary, folder), async ({ name, kind }) => {
        const place = childOf(folder, name);
        if (ours.includes(place) || plan.packages.has(place)) return;
        if (kind === 'folder') below.push(place);
        const isNew =
          kind === 'folder' ? !plan.folders.has(place) : await this.#isNewer(place, since);
        if (isNew) written.push(place);
      });
      return below;
    });
    return written.some((place) => plan.isOfSnapshot(place)) ? undefined : written;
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
        const isFilledByOthers = place === KEPT_OUTPUT_PLACE || plan.packages.has(place);
        if (isFilledByOthers && kind === 'folder') return;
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
    return !(await this.#isNewer(place, this.#held.since));
  }

  async #isNewer(place: string, since: number): Promise<boolean> {
    const stats = await statsOf(onDisk(this.layout.temporary, place));
    return !stats || stats.ctimeMs >= since;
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
