import type { Runs } from '../runs/runs';
import type { Stage } from '../runs/stage';
import type { Draft } from './task';
import { askTask } from './task-input';

/** Takes a starting point through the task box to a run. */
export class Starter {
  /** A task that could not start is offered again, so that a wrong setting does not cost the user their text. */
  private unstarted = '';

  constructor(
    private readonly stage: Stage,
    private readonly runs: Runs,
  ) {}

  async fixFrom(startingPoint: () => Draft | Promise<Draft | undefined>): Promise<void> {
    this.stage.requireFree();
    const draft = await startingPoint();
    const task = draft && (await askTask({ ...draft, goal: draft.goal || this.unstarted }));
    if (!task) return;
    this.unstarted = task.goal;
    if (await this.runs.fix(task)) this.unstarted = '';
  }
}
