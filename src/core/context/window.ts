import type { Recorder } from '../domain/ports';
import type { Thread } from '../domain/state';
import { shortened } from '../util/wording';
import { restate } from './restatement';
import { estimateTokens, tokensOf } from './tokens';

const DEFAULT_TOKENS = 128_000;
/** Shares of the window. Compacting well below the trigger lets the input grow undisturbed for many turns. */
const TRIGGER = 0.75;
const GOAL = 0.55;
const RECENT = 0.2;
const SUMMARY = 0.06;
const ONE_TURNS_OUTPUT = 0.3;
const OUTPUT_CHARACTERS = { least: 1500, most: 30_000 };

/** Asks the model about the thread's first `items` items. Undefined if it gave no summary. */
export type Summarise = (items: number, maxOutputTokens: number) => Promise<string | undefined>;

/** Keeps a conversation inside the model's context window. */
export class ContextWindow {
  #reported: number | undefined;
  #refusedAt = Infinity;
  /** The service's tokens for each one that we estimate. */
  #ratio = 1;

  constructor(private readonly log: Recorder) {}

  get tokens(): number {
    return Math.min(
      this.log.state.options.contextWindow ?? this.#reported ?? DEFAULT_TOKENS,
      this.#refusedAt,
    );
  }

  /** What the service says of its model. */
  learn(reported: number | undefined): void {
    this.#reported = reported;
  }

  /** For another model. */
  reset(): void {
    [this.#reported, this.#refusedAt, this.#ratio] = [undefined, Infinity, 1];
  }

  calibrate(estimated: number, counted: number): void {
    this.#ratio = Math.min(3, Math.max(1, counted / estimated));
  }

  /** The service refused this input as too long, whatever we thought. */
  shrinkBelow(thread: Thread, named: number | undefined): void {
    this.#refusedAt = Math.floor(Math.min(named ?? Infinity, this.sizeOf(thread)));
  }

  sizeOf(thread: Thread): number {
    return estimateTokens(thread) * this.#ratio;
  }

  /** In characters, for each result of a reply with this many calls. */
  outputLimit(calls: number): number {
    const share = Math.floor(((this.tokens / this.#ratio) * 3.5 * ONE_TURNS_OUTPUT) / calls);
    return Math.min(OUTPUT_CHARACTERS.most, Math.max(OUTPUT_CHARACTERS.least, share));
  }

  /** Clears old tool output, and if that is not enough, summarises. */
  async fit(thread: Thread, id: string | undefined, summarise: Summarise): Promise<void> {
    const exceeds = (share: number): boolean => this.sizeOf(thread) > this.tokens * share;
    if (!exceeds(TRIGGER)) return;
    const old = this.#oldItems(thread);
    if (old > 1) this.log.record({ type: 'output-cleared', thread: id, items: old });
    if (!exceeds(GOAL)) return;

    const replace = (items: number, summary: string | undefined): void => {
      const facts = id === undefined ? restate(this.log.state) : thread.task;
      const text = summary
        ? `${facts}\n\nYour own summary of the removed turns:\n${summary}`
        : facts;
      this.log.record({ type: 'summarised', thread: id, items, text });
    };
    const summaryTokens = Math.min(2000, Math.floor(this.tokens * SUMMARY));
    const oldSize =
      estimateTokens({ ...thread, tools: [], items: thread.items.slice(0, old) }) * this.#ratio;
    const written =
      old > 1 && oldSize + summaryTokens < this.tokens * 0.9
        ? await summarise(old, summaryTokens)
        : undefined;
    const summary = written && shortened(written, summaryTokens * 4);
    if (old > 1) replace(old, summary);
    if (exceeds(0.9) && thread.items.length > 1) replace(thread.items.length, summary);
  }

  /** How many items come before the recent turns. The cut is at a reply, so no call is parted from its result. */
  #oldItems({ items }: Thread): number {
    let cut = items.findLastIndex(({ role }) => role === 'assistant');
    let recent = 0;
    for (let index = items.length - 1; index > 0; index--) {
      const item = items[index];
      recent += item ? tokensOf(item) * this.#ratio : 0;
      if (recent > this.tokens * RECENT) break;
      if (item?.role === 'assistant') cut = index;
    }
    return cut;
  }
}
