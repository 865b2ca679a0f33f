import { isFinished, strengthKey, strengthOf } from '../checks';
import { BusyError, StoreError } from '../domain/errors';
import type { ExplainRequest } from '../domain/session';
import { type MeasuredStrength, type Strength, sumUp } from '../domain/strength';
import type { RunContext } from '../evidence';
import { measureStrength } from '../strength/measure';
import { whileIdle } from './idle-work';
import type { Operations } from './operations';

/** Measures the strength of the tests in the background, and holds what it has found so far. */
export class Measuring {
  /** It is kept out of the state, where a part of a measurement could change a verdict. */
  #soFar: MeasuredStrength | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly operations: Operations,
  ) {}

  /** Of the present files. */
  get strength(): Strength | undefined {
    const { state } = this.run.log;
    const soFar = this.#soFar?.key === strengthKey(state) ? this.#soFar : undefined;
    const measured = strengthOf(state) ?? soFar;
    return measured && sumUp(measured);
  }

  async measure({ signal, budgetSeconds }: ExplainRequest): Promise<Strength | undefined> {
    const known = strengthOf(this.run.log.state);
    if (known && isFinished(known)) return sumUp(known);
    const strength = await whileIdle(this.run, {
      signal,
      isNoting: () => this.operations.isNoting,
      work: (whileNotNeeded) =>
        measureStrength(this.run, {
          signal: whileNotNeeded,
          budgetSeconds,
          onUpdate: (soFar) => {
            this.#soFar = soFar;
            this.run.host.onProgress?.({ type: 'refreshed' });
          },
        }),
    });
    if (strength) await this.#record(strength);
    return this.strength;
  }

  /** Where the journal cannot take it now, it is still shown. */
  async #record(strength: MeasuredStrength): Promise<void> {
    const { log } = this.run;
    try {
      await this.operations.note(async () => {
        log.record({ type: 'strength', strength });
        await log.flush();
      });
    } catch (error) {
      if (!(error instanceof BusyError || error instanceof StoreError)) throw error;
    }
  }
}
