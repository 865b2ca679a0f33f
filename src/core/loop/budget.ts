import type { Stop } from '../domain/events';
import type { Recorder } from '../domain/ports';
import { counted } from '../util/wording';
import { costOf, spentSinceResume } from '../state';
import { Halt } from './halt';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const spent = (what: string): Stop => ({
  reason: 'budget',
  detail: `The budget of ${what} is spent.`,
});

/** What a run may use between one start or resume and its stop. */
export class Budget {
  readonly #outOfTime = new AbortController();
  #leftMs: number;
  #runningSince = 0;
  #timer: NodeJS.Timeout | undefined;
  #pauses = 0;

  constructor(private readonly log: Recorder) {
    this.#leftMs = log.state.options.maxMinutes * 60_000;
    this.#startClock();
  }

  get signal(): AbortSignal {
    return this.#outOfTime.signal;
  }

  checkBeforeTurn(): void {
    const { maxTurns, maxToolCalls } = this.log.state.options;
    const { turns, toolCalls } = spentSinceResume(this.log.state);
    if (turns >= maxTurns) throw new Halt(spent(counted(maxTurns, 'turn')));
    if (toolCalls >= maxToolCalls) throw new Halt(spent(counted(maxToolCalls, 'tool call')));
  }

  /** Retries, summaries and sub-agents all pass here. */
  checkBeforeRequest(): void {
    const { options } = this.log.state;
    const used = spentSinceResume(this.log.state);
    if (used.inputTokens + used.outputTokens >= options.maxTokens)
      throw new Halt(spent(counted(options.maxTokens, 'token')));
    if (options.maxCost !== undefined && (costOf(used, options) ?? 0) >= options.maxCost)
      throw new Halt(spent(`${options.maxCost} in cost`));
  }

  /** How many calls of the latest reply are past the budget. */
  get callsTooMany(): number {
    return Math.max(
      0,
      spentSinceResume(this.log.state).toolCalls - this.log.state.options.maxToolCalls,
    );
  }

  async offTheClock<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#pauses++ === 0) this.#stopClock();
    try {
      return await work();
    } finally {
      if (--this.#pauses === 0) this.#startClock();
    }
  }

  close(): void {
    this.#pauses = Infinity;
    this.#stopClock();
  }

  #startClock(): void {
    this.#runningSince = performance.now();
    const expire = (): void =>
      this.#outOfTime.abort(new Halt(spent(counted(this.log.state.options.maxMinutes, 'minute'))));
    this.#timer = setTimeout(expire, Math.min(LONGEST_TIMER_MS, Math.max(0, this.#leftMs)));
  }

  #stopClock(): void {
    clearTimeout(this.#timer);
    this.#leftMs -= performance.now() - this.#runningSince;
  }
}
