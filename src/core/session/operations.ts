import { BusyError } from '../domain/errors';
import type { RunContext } from '../evidence';
import type { Lock } from '../journal';
import { recover } from '../loop';
import { withholdFromChildren } from '../process';
import { settleRestore } from '../review';
import { Queue } from '../util/concurrency';
import { interruptIdleWork } from './idle-work';
import type { RunLog } from './run-log';
import { lockWorkspace } from './workspace-handle';

/** Lets one operation at a time change a run, under the workspace's lock. */
export class Operations {
  #isBusy = false;
  #isNoting = false;
  #started = 0;
  /** Taking the lock, letting go of it, and notes. So no note is written without the lock. */
  readonly #lockTurns = new Queue();
  #isPrepared = false;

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

  /** The lock is held for a note alone. */
  get isNoting(): boolean {
    return this.#isNoting;
  }

  get holdsLock(): boolean {
    return this.#isBusy || this.#isNoting || this.lock !== undefined;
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
      await this.#lockTurns.run(async () => {
        await this.#takeLock();
        await interruptIdleWork(this.run.workspace.root);
        await this.#prepare();
      });
      const value = await work();
      await this.log.flush();
      return value;
    } finally {
      await this.#lockTurns.run(() => this.#release());
      this.#isBusy = false;
    }
  }

  /**
   * For work that writes to the journal alone. It shares the lock of an operation that is under
   * way, and lets a labelling go on.
   */
  note<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#lockTurns.run(async () => {
      if (this.#isPrepared) return work();
      this.#isNoting = true;
      try {
        await this.#takeLock();
        await this.#prepare();
        return await work();
      } finally {
        await this.#release();
        this.#isNoting = false;
      }
    });
  }

  async #takeLock(): Promise<void> {
    this.lock ??= await lockWorkspace(this.run, this.log.state.id);
    withholdFromChildren(this.run.host.secrets?.() ?? []);
  }

  async #prepare(): Promise<void> {
    await this.log.catchUp();
    this.#trackIgnoredEdits();
    await settleRestore(this.run);
    await recover(this.run);
    this.#isPrepared = true;
  }

  async #release(): Promise<void> {
    this.#isPrepared = false;
    await this.log.close();
    await this.lock?.release();
    this.lock = undefined;
  }

  /** Snapshots leave ignored files out, but for those that a tool has written. */
  #trackIgnoredEdits(): void {
    for (const path of this.log.state.ignoredBefore.keys()) this.run.workspace.track(path);
  }
}
