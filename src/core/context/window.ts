import type { Attachment } from '../domain/attachments';
import { attachmentsIn } from '../domain/model';
import type { Recorder } from '../domain/ports';
import type { Thread } from '../domain/state';
import { withOutputCleared } from '../state';
import { listed, shortened } from '../util/wording';
import { fitAttachments } from './attachments';
import { restate } from './restatement';
import { estimateTokens, tokensOf } from './tokens';

const DEFAULT_TOKENS = 128_000;
/** Shares of the window. */
const SHARE = {
  /** Above this, the conversation is compacted. */
  trigger: 0.75,
  /** Well below the trigger, so that the input then grows undisturbed for many turns. */
  goal: 0.55,
  /** More than this leaves no room for a reply. */
  full: 0.9,
  /** The latest turns, which are kept as they are. */
  recent: 0.2,
  summary: 0.06,
  /** What stays of the attachments of turns that are removed. */
  attachments: 0.2,
  reasoning: 0.1,
  /** All the tool results of one turn. */
  output: 0.3,
};
const MOST_SUMMARY_TOKENS = 2000;
const MOST_REASONING_TOKENS = 16_000;
const MOST_RATIO = 3;
const OUTPUT_CHARACTERS = { least: 1500, most: 30_000 };
const CHARACTERS_PER_TOKEN = { output: 3.5, summary: 4 };

/** Asks the model about the thread's first `items` items. Undefined if it gave no summary. */
export type Summarise = (items: number, tokens: number) => Promise<string | undefined>;

/** Whether it holds anything but the words of its task. */
export function canShrink({ items }: Thread): boolean {
  return items.length > 1 || attachmentsIn(items).length > 0;
}

/** Keeps a conversation inside the model's context window. */
export class ContextWindow {
  #reported: number | undefined;
  #refusedAt = Infinity;
  /** The service's tokens for each one that we estimate. */
  #ratio = 1;

  constructor(private readonly log: Recorder) {}

  get tokens(): number {
    const stated = this.log.state.options.contextWindow ?? this.#reported ?? DEFAULT_TOKENS;
    return Math.min(stated, this.#refusedAt);
  }

  /** A model's reasoning counts against any limit on its output, so this much is added to one. */
  get reasoningRoom(): number {
    return Math.min(MOST_REASONING_TOKENS, Math.floor(this.tokens * SHARE.reasoning));
  }

  /** What the service says of its model. */
  learn(reported: number | undefined): void {
    this.#reported = reported;
  }

  /** For another model. */
  reset(): void {
    this.#reported = undefined;
    this.#refusedAt = Infinity;
    this.#ratio = 1;
  }

  calibrate(estimated: number, counted: number): void {
    this.#ratio = Math.min(MOST_RATIO, Math.max(1, counted / estimated));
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
    const characters = (this.tokens / this.#ratio) * CHARACTERS_PER_TOKEN.output;
    const share = Math.floor((characters * SHARE.output) / calls);
    return Math.min(OUTPUT_CHARACTERS.most, Math.max(OUTPUT_CHARACTERS.least, share));
  }

  /** Clears old tool output, and if that is not enough, summarises. */
  async fit(thread: Thread, id: string | undefined, summarise: Summarise): Promise<void> {
    if (!this.#exceeds(thread, SHARE.trigger)) return;
    const old = this.#oldItems(thread);
    // The first item is the task.
    const hasOldTurns = old > 1;
    const cleared = { ...thread, items: withOutputCleared(thread.items, old) };
    const isClearingEnough = !this.#exceeds(cleared, SHARE.goal);
    const wantsSummary = hasOldTurns && !isClearingEnough;
    // Until their output is cleared, the old turns are in the service's cache, and say more.
    const summarisesFirst = wantsSummary && this.#canSummarise(thread, old);
    let summary = summarisesFirst ? await this.#summaryOf(old, summarise) : undefined;
    if (hasOldTurns) this.log.record({ type: 'output-cleared', thread: id, items: old });
    if (isClearingEnough) return;

    if (wantsSummary && !summarisesFirst && this.#canSummarise(thread, old)) {
      summary = await this.#summaryOf(old, summarise);
    }
    const replaceFirst = (items: number): void => {
      const hasOnlyItsTask = items === 1 && thread.items[0]?.text === thread.task;
      let text = id === undefined && !hasOnlyItsTask ? restate(this.log.state) : thread.task;
      if (summary) text += `\n\nYour own summary of the removed turns:\n${summary}`;
      const attachments = this.#attachmentsToKeep(thread, items);
      this.log.record({ type: 'summarised', thread: id, items, text, attachments });
    };
    if (hasOldTurns) replaceFirst(old);
    const isStillFull = this.#exceeds(thread, SHARE.full);
    if (isStillFull && canShrink(thread)) replaceFirst(thread.items.length);
  }

  /** No tool could bring a paste or an image back, so attachments outlast their turns. */
  #attachmentsToKeep(thread: Thread, items: number): Attachment[] | undefined {
    const room = (this.tokens * SHARE.attachments) / this.#ratio;
    const { kept, reduced } = fitAttachments(attachmentsIn(thread.items.slice(0, items)), room);
    if (reduced.length > 0) {
      const text = `To fit the model's context window, these attachments were cut or left out: ${listed(reduced)}.`;
      this.log.record({ type: 'notice', text });
    }
    return kept.length > 0 ? kept : undefined;
  }

  #exceeds(thread: Thread, share: number): boolean {
    return this.sizeOf(thread) > this.tokens * share;
  }

  get #summaryTokens(): number {
    return Math.min(MOST_SUMMARY_TOKENS, Math.floor(this.tokens * SHARE.summary));
  }

  /** Whether the request for a summary of the first `items` items would itself fit. */
  #canSummarise(thread: Thread, items: number): boolean {
    const inputSize = this.sizeOf({ ...thread, items: thread.items.slice(0, items) });
    return inputSize + this.#summaryTokens < this.tokens * SHARE.full;
  }

  async #summaryOf(items: number, summarise: Summarise): Promise<string | undefined> {
    const tokens = this.#summaryTokens;
    const summary = await summarise(items, tokens);
    return summary && shortened(summary, tokens * CHARACTERS_PER_TOKEN.summary);
  }

  /**
   * How many items come before the recent turns. The cut is at a reply, so that no call is parted
   * from its result.
   */
  #oldItems({ items }: Thread): number {
    let cut = items.findLastIndex(({ role }) => role === 'assistant');
    let recent = 0;
    for (let index = items.length - 1; index > 0; index--) {
      const item = items[index];
      recent += item ? tokensOf(item) * this.#ratio : 0;
      if (recent > this.tokens * SHARE.recent) break;
      if (item?.role === 'assistant') cut = index;
    }
    return cut;
  }
}
