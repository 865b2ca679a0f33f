import type { Runs } from '../runs/runs';
import type { CurrentRun } from '../runs/current-run';
import type { Draft } from './task';
import { askTask } from './task-input';

/** Takes a starting point through the task box to a run. */
export class Starter {
  /** A task that could not start is offered again, so that the user does not lose their text. */
  private unstarted = '';

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly runs: Runs,
  ) {}

  async fixFrom(startingPoint: () => Draft | Promise<Draft | undefined>): Promise<void> {
    this.currentRun.requireFree();
    const draft = await startingPoint();
    if (!draft) return;
    const task = await askTask({ ...draft, goal: draft.goal || this.unstarted });
    if (!task) return;
    this.unstarted = task.goal;
    if (await this.runs.fix(task)) this.unstarted = '';
  }
}
