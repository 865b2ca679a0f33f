import type { Stop } from '../domain/events';
import type { Recorder } from '../domain/ports';
import { costOf, spentSinceResume, weightOf } from '../state';
import { counted } from '../util/wording';
import { Halt } from './halt';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function budgetSpent(what: string): Stop {
  return { reason: 'budget', detail: `The budget of ${what} is spent.` };
}

/** What a run may use between one start or resume and its stop. */
export class Budget {
  readonly #outOfTime = new AbortController();
  #leftMs: number;
  #runningSince = 0;
  #timer: NodeJS.Timeout | undefined;
  #pauses = 0;
  #closed = false;

  constructor(private readonly log: Recorder) {
    this.#leftMs = log.state.options.maxMinutes * 60_000;
    this.#startClock();
  }

  /** Aborted with a Halt when the time is spent. */
  get signal(): AbortSignal {
    return this.#outOfTime.signal;
  }

  /** How many calls of the latest reply are past the budget. */
  get callsTooMany(): number {
    const { toolCalls } = spentSinceResume(this.log.state);
    return Math.max(0, toolCalls - this.log.state.options.maxToolCalls);
  }

  checkBeforeTurn(): void {
    const { maxTurns, maxToolCalls } = this.log.state.options;
    const { turns, toolCalls } = spentSinceResume(this.log.state);
    if (turns >= maxTurns) throw new Halt(budgetSpent(counted(maxTurns, 'turn')));
    if (toolCalls >= maxToolCalls) throw new Halt(budgetSpent(counted(maxToolCalls, 'tool call')));
  }

  /** Retries, summaries and sub-agents all pass here. */
  checkBeforeRequest(): void {
    const { options } = this.log.state;
    const { maxTokens, maxCost = Infinity } = options;
    const used = spentSinceResume(this.log.state);
    const tokens = weightOf(used);
    const cost = costOf(used, options) ?? 0;
    if (tokens >= maxTokens) throw new Halt(budgetSpent(counted(maxTokens, 'token')));
    if (cost >= maxCost) throw new Halt(budgetSpent(`${maxCost} in cost`));
  }

  /** The clock stands while any such work is under way. */
  async offTheClock<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#pauses === 0) this.#stopClock();
    this.#pauses++;
    try {
      return await work();
    } finally {
      this.#pauses--;
      if (this.#pauses === 0 && !this.#closed) this.#startClock();
    }
  }

  close(): void {
    this.#closed = true;
    this.#stopClock();
  }

  #startClock(): void {
    this.#runningSince = performance.now();
    const delayMs = Math.min(LONGEST_TIMER_MS, Math.max(0, this.#leftMs));
    this.#timer = setTimeout(() => this.#expire(), delayMs);
  }

  #stopClock(): void {
    clearTimeout(this.#timer);
    this.#leftMs -= performance.now() - this.#runningSince;
  }

  #expire(): void {
    const minutes = counted(this.log.state.options.maxMinutes, 'minute');
    this.#outOfTime.abort(new Halt(budgetSpent(minutes)));
  }
}
