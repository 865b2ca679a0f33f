import { StoreError } from '../domain/errors';
import type { AddedTests } from '../domain/opinion';
import type { GoBackResult, KeepRequest, UndoRequest, UndoResult } from '../domain/review';
import { observe, type RunContext } from '../evidence';
import { addOpinionTests, goBack, keep, redo, undo } from '../review';
import { Queue } from '../util/concurrency';
import type { Operations } from './operations';
import type { Refresher } from './refresher';

/** Keep, undo and redo, one after the other, so that no quick click is turned away. */
export class Reviewing {
  readonly #queue = new Queue();

  constructor(
    private readonly run: RunContext,
    private readonly operations: Operations,
    private readonly refresher: Refresher,
  ) {}

  /** Resolves once all that was asked for so far has ended. */
  settled(): Promise<void> {
    return this.#queue.run(() => Promise.resolve());
  }

  keep(request: KeepRequest): Promise<number> {
    return this.#queue.run(async () => {
      const count = await this.operations.note(() => keep(this.run, request));
      await this.refresher.refresh();
      return count;
    });
  }

  undo(request: UndoRequest): Promise<UndoResult> {
    return this.#queue.run(() => this.#restore(() => undo(this.run, request)));
  }

  goBack(turn: number): Promise<GoBackResult> {
    return this.#queue.run(() => this.#restore(() => goBack(this.run, turn)));
  }

  redo(): Promise<UndoResult> {
    return this.#queue.run(() => this.#restore(() => redo(this.run)));
  }

  addOpinionTests(): Promise<AddedTests> {
    const add = async (): Promise<AddedTests> => {
      const result = await addOpinionTests(this.run);
      await observe(this.run);
      return result;
    };
    return this.#queue.run(() => this.operations.perform(add));
  }

  async #restore<Result>(work: () => Promise<Result>): Promise<Result> {
    let result: Result | undefined;
    try {
      return await this.operations.perform(async () => {
        result = await work();
        await observe(this.run);
        return result;
      });
    } catch (error) {
      // The files are written and the intent is journalled, so the next operation records the end.
      if (result && error instanceof StoreError) return result;
      throw error;
    }
  }
}
