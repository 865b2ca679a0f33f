import { Coalesced, Owner } from '../lifetime';
import type { Log } from '../log';
import type { Review } from '../review/review';
import type { CurrentRun } from './current-run';

const PAUSE_MS = 1500;

/** Keeps the run on show up to date while another window or a terminal works on it. */
export class LiveElsewhere extends Owner {
  private readonly catchingUp = this.own(new Coalesced(PAUSE_MS, () => this.catchUp()));

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
    private readonly log: Log,
  ) {
    super();
    // Each refresh is a change, and so asks for the next.
    this.own(
      currentRun.onDidChange(() => {
        if (currentRun.shown?.session.isLiveElsewhere) this.catchingUp.request();
      }),
    );
  }

  private async catchUp(): Promise<void> {
    try {
      await this.currentRun.shown?.session.refresh();
      await this.review.reload();
    } catch (error) {
      this.log.error(error);
    }
  }
}
