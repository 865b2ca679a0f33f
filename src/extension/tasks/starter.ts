import type { Runs } from '../runs/runs';
import type { CurrentRun } from '../runs/current-run';
import type { Draft, Task } from './task';
import { askTask } from './task-input';

/** Takes a starting point through the task box to a run. */
export class Starter {
  /** A task that could not start is offered again, so that the user does not lose it. */
  private unstarted?: Task;

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly runs: Runs,
  ) {}

  async fixFrom(startingPoint: () => Draft | Promise<Draft | undefined>): Promise<void> {
    this.currentRun.requireFree();
    const draft = await startingPoint();
    if (!draft) return;
    const task = await askTask(this.withUnstarted(draft));
    if (!task) return;
    this.unstarted = task;
    if (await this.runs.fix(task)) this.unstarted = undefined;
  }

  /** A starting point that brings another goal is another task. */
  private withUnstarted(draft: Draft): Draft {
    const { unstarted } = this;
    if (!unstarted || (draft.goal !== '' && draft.goal !== unstarted.goal)) return draft;
    return { ...unstarted, ...draft, goal: unstarted.goal };
  }
}
