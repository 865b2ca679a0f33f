import { BusyError } from '../domain/errors';
import type { RunContext } from '../evidence';
import { acquireLock, type Lock } from '../journal';
import { recover } from '../loop';
import { withholdFromChildren } from '../process';
import { interruptExplaining } from './explaining';
import type { RunLog } from './run-log';

/** Lets one operation at a time change a run, under the workspace's lock. */
export class Operations {
  #isBusy = false;
  #started = 0;

  /** `lock` is one that the caller already holds. The first operation releases it. */
  constructor(
    private readonly run: RunContext,
    private readonly log: RunLog,
    private lock?: Lock,
  ) {
    this.#trackIgnoredEdits();
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** How many have begun so far. */
  get started(): number {
    return this.#started;
  }

  /** Takes the lock, settles what a crash left, does the work, and leaves the journal flushed. */
  async perform<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#isBusy) throw new BusyError('This run is busy. Wait for it, or stop it.');
    this.#isBusy = true;
    this.#started++;
    try {
      await this.#prepare();
      const value = await work();
      await this.log.flush();
      return value;
    } finally {
      await this.log.close();
      await this.lock?.release();
      this.lock = undefined;
      this.#isBusy = false;
    }
  }

  async #prepare(): Promise<void> {
    const { store, workspace, host } = this.run;
    this.lock ??= await acquireLock(store.lockPath);
    withholdFromChildren(host.secrets?.() ?? []);
    await interruptExplaining(workspace.root);
    await this.log.catchUp();
    this.#trackIgnoredEdits();
    await recover(this.run);
  }

  /** Snapshots leave ignored files out, but for those that a tool has written. */
  #trackIgnoredEdits(): void {
    for (const path of this.log.state.ignoredBefore.keys()) this.run.workspace.track(path);
  }
}
