import { canHaveOpinion, opinionOf } from '../../checks';
import { messageOf } from '../../domain/errors';
import type { Model } from '../../domain/model';
import type { Opinion } from '../../domain/opinion';
import type { Agent } from '../agent';
import { Halt } from '../halt';
import { withSideRun } from './side-run';
import { collectTests } from './tests';
import { Writer } from './writer';

/** The second model's work beside the first, from one start or resume to its stop. */
export class SecondOpinion {
  readonly #closing = new AbortController();
  #work: Promise<void> | undefined;

  constructor(private readonly model: Model) {}

  /** Does nothing unless the run wants an opinion and has none. */
  start(first: Agent): void {
    const { log } = first.run;
    const opinion = opinionOf(log.state);
    const isWanted = log.state.options.secondOpinion && canHaveOpinion(log.state);
    if (!isWanted || this.#work || (opinion && opinion.failure === undefined)) return;

    log.record({ type: 'opinion-started' });
    const signal = AbortSignal.any([first.signal, this.#closing.signal]);
    this.#work = this.#write(first, signal).then((given) => {
      if (!signal.aborted) log.record({ type: 'opinion', opinion: given });
    });
    // It is awaited only if the first model finishes.
    this.#work.catch(() => undefined);
  }

  /** Rejects with a Halt if the run's budget is spent first. */
  async wait({ run }: Agent): Promise<void> {
    run.host.onProgress?.({ type: 'activity', text: 'Waiting for the second opinion' });
    await this.#work;
  }

  /** Unfinished work is dropped, and a resumed run begins it again. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#work?.catch(() => undefined);
  }

  /** A second model that fails costs the run its check, and nothing more. */
  async #write(first: Agent, signal: AbortSignal): Promise<Opinion> {
    const about = { base: first.run.log.state.base, model: this.model.name };
    try {
      return await withSideRun(first.run, signal, async (side) => {
        const { reason, detail } = await new Writer(first, side, this.model, signal).work();
        // Tests that it left half written could fail for any reason.
        if (reason !== 'finished') throw new Error(detail);
        const { files, snapshot } = await collectTests(first.run, side);
        return { ...about, files, snapshot };
      });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Halt) throw error;
      const failure = messageOf(error);
      first.run.log.record({ type: 'notice', text: `The second model did not finish: ${failure}` });
      return { ...about, files: [], snapshot: about.base, failure };
    }
  }
}
