import type { RunContext } from '../evidence';
import { Journal, lockedRunId } from '../journal';
import type { Operations } from './operations';
import type { RunLog } from './run-log';

/** Follows a run that another window or a terminal is working on. It only reads. */
export class Onlooker {
  /** The log's own journal must go on telling what the log has written. */
  readonly #journal: Journal;
  #wasLockedElsewhere = false;

  constructor(
    private readonly run: RunContext,
    private readonly log: RunLog,
    private readonly operations: Operations,
  ) {
    this.#journal = new Journal(run.store.journalPath(log.state.id));
  }

  get isLiveElsewhere(): boolean {
    return this.#wasLockedElsewhere && !this.log.state.stop && !this.operations.holdsLock;
  }

  /** The lock is read first: once it is gone, the journal is whole. */
  async look(): Promise<void> {
    const { operations, log } = this;
    if (operations.holdsLock) return;
    const startedBefore = operations.started;
    const isLocked = (await lockedRunId(this.run.store.lockPath)) === log.state.id;
    const isWatched = isLocked || this.#wasLockedElsewhere;
    const hasNews = isWatched && (await this.#journal.isOutOfStep());
    const events = hasNews ? await this.#journal.read() : undefined;
    if (operations.holdsLock || operations.started !== startedBefore) return;
    this.#wasLockedElsewhere = isLocked;
    if (events) log.replay(events);
  }
}
