import { setTimeout as sleep } from 'node:timers/promises';
import { canShrink, type ContextWindow, estimateTokens, tokensIn } from '../context';
import { messageOf } from '../domain/errors';
import type { EventOf } from '../domain/events';
import {
  type Model,
  ModelError,
  type ModelErrorKind,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from '../domain/model';
import type { Host, Models, Recorder } from '../domain/ports';
import type { Action, Thread } from '../domain/state';
import type { RunContext } from '../evidence';
import { couldComeFromImages, recoveryFor, withoutThoughts } from '../models';
import { threadOf } from '../state';
import { AttachmentSender } from './attachment-sender';
import type { Budget } from './budget';
import { Halt } from './halt';

export interface Reply {
  /** Without any thoughts that the model wrote into it. */
  text: string;
  cutOff: boolean;
  actions: Action[];
}

interface ClientParts {
  run: RunContext;
  models: Models;
  window: ContextWindow;
  budget: Budget;
  signal: AbortSignal;
}

/** How the journal describes a request. */
type RequestRecord = Omit<EventOf<'request-sent'>, 'type' | 'at' | 'model'>;
type AsideRecord = RequestRecord & { suffix: string };
type MeteredReply = ModelReply & { usage: Usage };

interface Aside {
  text?: string;
  /** Not every service can be told to call no tool: it may call one, or refuse the request. */
  blamesTools: boolean;
}

const SUMMARY_REQUEST =
  'Summarise your work so far for yourself: what you found, what you changed, what failed and why, and what is left. Be brief and exact. Call no tool.';
const NO_SUMMARY =
  'The model gave no summary of its earlier turns, so they were removed without one.';

/** Every request to a model goes through here, to be recorded and to have its failures handled. */
export class ModelClient {
  readonly #run: RunContext;
  readonly #log: Recorder;
  readonly #host: Host;
  readonly #window: ContextWindow;
  readonly #budget: Budget;
  readonly #signal: AbortSignal;
  #model: Model;
  #attachments: AttachmentSender;
  #fallback: Model | undefined;
  #askedForWindow = false;

  constructor({ run, models, window, budget, signal }: ClientParts) {
    this.#run = run;
    this.#log = run.log;
    this.#host = run.host;
    this.#window = window;
    this.#budget = budget;
    this.#signal = signal;
    this.#model = models.primary;
    this.#attachments = new AttachmentSender(run, models.primary);
    this.#fallback = models.fallback;
  }

  /** One reply of the main agent or a sub-agent. A failing service costs requests, but no turn. */
  async takeTurn(threadId?: string): Promise<Reply> {
    const thread = threadOf(this.#log.state, threadId);
    const failures = new Map<ModelErrorKind, number>();
    for (;;) {
      await this.#makeRoom(thread, threadId);
      this.#budget.checkBeforeRequest();
      this.#announce(threadId === undefined ? 'Waiting for the model' : 'A sub-agent is searching');
      try {
        return await this.#requestTurn(thread, threadId);
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        const failedModel = this.#model;
        const ofThisKind = (failures.get(error.kind) ?? 0) + 1;
        failures.set(error.kind, ofThisKind);
        await this.#recover(error, ofThisKind, thread);
        if (this.#model !== failedModel) failures.clear();
      }
    }
  }

  /** Asks for a text of about that many tokens on the thread's first items. */
  async aside(
    record: AsideRecord,
    tokens: number,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { instructions, tools, items } = threadOf(this.#log.state, record.thread);
    const request: ModelRequest = {
      instructions,
      tools,
      textOnly: true,
      items: [...items.slice(0, record.items), { role: 'user', text: record.suffix }],
      maxOutputTokens: tokens + this.#window.reasoningRoom,
    };
    const first = await this.#requestAside(record, request, signal);
    if (first.text || !first.blamesTools) return first.text;
    return (await this.#requestAside(record, { ...request, tools: [] }, signal)).text;
  }

  /** The run can do without the text, so a failing service is not retried. */
  async #requestAside(
    record: AsideRecord,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<Aside> {
    for (let failures = 1; ; failures++) {
      try {
        const { text, calls, usage } = await this.#send(record, request, signal);
        this.#log.record({ type: 'aside-replied', text, usage });
        return { text: withoutThoughts(text).trim() || undefined, blamesTools: calls.length > 0 };
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        const goesAgain =
          error.kind === 'adjusted' && recoveryFor(error, failures).step === 'retry';
        if (!goesAgain) return { blamesTools: error.kind === 'bad-request' };
      }
    }
  }

  async #makeRoom(thread: Thread, threadId: string | undefined): Promise<void> {
    // A summary is a request too.
    this.#budget.checkBeforeRequest();
    await this.#window.fit(thread, threadId, async (items, tokens) => {
      this.#announce('Summarising earlier turns');
      const record = {
        thread: threadId,
        purpose: 'summary',
        items,
        suffix: SUMMARY_REQUEST,
      } as const;
      const summary = await this.aside(record, tokens, this.#signal);
      if (!summary) this.#log.record({ type: 'notice', text: NO_SUMMARY });
      return summary;
    });

    const { contextWindow = Infinity } = this.#log.state.options;
    const size = estimateTokens(thread);
    if (size <= contextWindow) return;
    const detail = `The task and instructions alone take about ${size} tokens, more than the context window of ${contextWindow}. Shorten the task, or use a larger window.`;
    throw new Halt({ reason: 'model-error', detail, modelError: 'context-overflow' });
  }

  async #requestTurn(thread: Thread, threadId: string | undefined): Promise<Reply> {
    const { instructions, tools, items } = thread;
    const record = { thread: threadId, purpose: 'turn', items: items.length } as const;
    const reply = await this.#send(
      record,
      { instructions, tools, items: [...items] },
      this.#signal,
    );

    const { text, cutOff, usage } = reply;
    // Nothing in a reply that was cut off is executed, or replayed.
    const usableCalls = cutOff ? [] : reply.calls;
    const opaque = cutOff ? undefined : reply.opaque;
    const firstNumber = this.#log.state.actions.size + 1;
    const calls = usableCalls.map((call, index) => ({ ...call, id: callId(firstNumber + index) }));
    this.#log.record({ type: 'replied', thread: threadId, text, calls, cutOff, usage, opaque });
    return { text: withoutThoughts(text), cutOff, actions: thread.open };
  }

  async #send(
    record: RequestRecord,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<MeteredReply> {
    signal.throwIfAborted();
    this.#log.record({ type: 'request-sent', model: this.#model.name, ...record });
    const { items, withheld } = await this.#attachments.sendable(request.items);
    if (withheld.length > 0) this.#log.record({ type: 'images-withheld', hashes: withheld });
    // A request changes no file, so it need not wait for the disk.
    await this.#log.write();

    const estimate = estimateTokens(request);
    const isShown = record.purpose === 'turn' && record.thread === undefined;
    let streamed = '';
    const onText = (delta: string): void => {
      streamed += delta;
      if (isShown) this.#host.onProgress?.({ type: 'text', delta });
    };
    try {
      const replying = this.#model.complete({ ...request, items }, { signal, onText });
      this.#learnWindowInBackground();
      const reply = await replying;
      this.#attachments.noteReply(request.items);
      if (reply.usage) this.#window.calibrate(estimate, reply.usage.inputTokens);
      if (reply.warning) this.#log.record({ type: 'notice', text: reply.warning });
      return { ...reply, usage: usageOf(reply, estimate) };
    } catch (thrown) {
      signal.throwIfAborted();
      const error = asModelError(thrown);
      // A reply that broke off has been paid for.
      const brokeOff = error.kind === 'interrupted' || streamed !== '';
      const usage = brokeOff
        ? { inputTokens: estimate, outputTokens: tokensIn(streamed) }
        : undefined;
      this.#log.record({ type: 'request-failed', kind: error.kind, message: error.message, usage });
      throw error;
    }
  }

  /** Prepares for the request to go again, or ends the run. */
  async #recover(error: ModelError, failures: number, thread: Thread): Promise<void> {
    const recovery = recoveryFor(error, failures);
    const mayBeImages = couldComeFromImages(error, recovery);
    if (mayBeImages && this.#attachments.triesWithoutImages(error, thread.items)) return;
    if (recovery.step === 'retry') {
      const seconds = Math.ceil(recovery.waitMs / 1000);
      if (seconds > 0) this.#announce(`Trying again in ${seconds} s: ${error.message}`);
      await sleep(recovery.waitMs, undefined, { signal: this.#signal });
    } else if (recovery.step === 'compact' && canShrink(thread)) {
      this.#window.shrinkBelow(thread, error.hints.contextWindow);
    } else if (recovery.step !== 'stop' && this.#fallback) {
      this.#switchTo(this.#fallback, error);
    } else {
      throw new Halt({ reason: 'model-error', detail: error.message, modelError: error.kind });
    }
  }

  #switchTo(fallback: Model, cause: ModelError): void {
    const text = `${fallback.name} takes over from ${this.#model.name}: ${cause.message}`;
    this.#log.record({ type: 'notice', text });
    this.#model = fallback;
    this.#attachments = new AttachmentSender(this.#run, fallback);
    this.#fallback = undefined;
    this.#askedForWindow = false;
    this.#window.reset();
  }

  #learnWindowInBackground(): void {
    const isSetByUser = this.#log.state.options.contextWindow !== undefined;
    if (this.#askedForWindow || isSetByUser) return;
    this.#askedForWindow = true;
    const asked = this.#model;
    void asked.contextWindow().then((tokens) => {
      if (asked === this.#model) this.#window.learn(tokens);
    });
  }

  #announce(text: string): void {
    this.#host.onProgress?.({ type: 'activity', text });
  }
}

function callId(number: number): string {
  return `call${number.toString(36).padStart(5, '0')}`;
}

/** Estimates what the service does not report, or reports as zero. */
function usageOf({ usage, text, calls }: ModelReply, inputEstimate: number): Usage {
  return {
    ...usage,
    inputTokens: usage?.inputTokens || inputEstimate,
    outputTokens: usage?.outputTokens || tokensIn(text + JSON.stringify(calls)),
  };
}

function asModelError(thrown: unknown): ModelError {
  return thrown instanceof ModelError ? thrown : new ModelError('bad-request', messageOf(thrown));
}
