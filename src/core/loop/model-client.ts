import { setTimeout as sleep } from 'node:timers/promises';
import { type ContextWindow, estimateTokens, tokensIn } from '../context';
import { messageOf } from '../domain/errors';
import type { EventOf } from '../domain/events';
import {
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from '../domain/model';
import type { Models } from '../domain/ports';
import type { Action, Thread } from '../domain/state';
import type { RunContext } from '../evidence';
import { recoveryFor } from '../models';
import { threadOf } from '../state';
import type { Budget } from './budget';
import { Halt } from './halt';

export interface Reply {
  text: string;
  cutOff: boolean;
  actions: Action[];
}

type Sent = Omit<EventOf<'request-sent'>, 'type' | 'at' | 'model'>;

const SUMMARY_REQUEST =
  'Summarise your work so far for yourself: what you found, what you changed, what failed and why, and what is left. Be brief and exact. Call no tool.';

/** Every request to a model goes through here, which records it and handles the service's failures. */
export class ModelClient {
  #model: Model;
  #spare: Model | undefined;
  #askedForWindow = false;

  constructor(
    private readonly parts: {
      run: RunContext;
      models: Models;
      window: ContextWindow;
      budget: Budget;
      signal: AbortSignal;
    },
  ) {
    this.#model = parts.models.primary;
    this.#spare = parts.models.fallback;
  }

  /** One decision of the main agent or of a sub-agent. A failure of the service costs requests, but no turn. */
  async takeTurn(id?: string): Promise<Reply> {
    const {
      run: { log, host },
      window,
      budget,
      signal,
    } = this.parts;
    const thread = threadOf(log.state, id);
    for (let failures = 0; ;) {
      budget.checkBeforeRequest();
      await window.fit(thread, id, (items, maxOutputTokens) =>
        this.#summarise(id, items, maxOutputTokens),
      );
      this.#refuseOversize(thread);
      budget.checkBeforeRequest();
      host.onProgress?.({
        type: 'activity',
        text: id === undefined ? 'Waiting for the model' : 'A sub-agent is searching',
      });
      try {
        const { instructions, tools, items } = thread;
        return this.#record(
          id,
          await this.#send(
            { thread: id, purpose: 'turn', items: items.length },
            { instructions, tools, items: [...items] },
            signal,
          ),
        );
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        if ((await this.#recover(error, ++failures, thread)) === 'switched') failures = 0;
      }
    }
  }

  /** A text without tools, about the thread's first items. The run can do without it, so a failing service is not retried. */
  async aside(
    sent: Sent & { suffix: string },
    maxOutputTokens: number,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { log } = this.parts.run;
    const { instructions, items } = threadOf(log.state, sent.thread);
    const request: ModelRequest = {
      instructions,
      tools: [],
      items: [...items.slice(0, sent.items), { role: 'user', text: sent.suffix }],
      maxOutputTokens,
    };
    for (let failures = 1; ; failures++) {
      try {
        const { text, usage } = await this.#send(sent, request, signal);
        log.record({ type: 'aside-replied', text, usage });
        return text.trim() || undefined;
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        if (error.kind !== 'adjusted' || recoveryFor(error, failures).step !== 'retry')
          return undefined;
      }
    }
  }

  #summarise(
    thread: string | undefined,
    items: number,
    maxOutputTokens: number,
  ): Promise<string | undefined> {
    this.parts.run.host.onProgress?.({ type: 'activity', text: 'Summarising earlier turns' });
    return this.aside(
      { thread, purpose: 'summary', items, suffix: SUMMARY_REQUEST },
      maxOutputTokens,
      this.parts.signal,
    );
  }

  async #send(
    sent: Sent,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<ModelReply & { usage: Usage }> {
    const {
      run: { log, host },
      window,
    } = this.parts;
    signal.throwIfAborted();
    log.record({ type: 'request-sent', model: this.#model.name, ...sent });
    await log.flush();
    const estimate = estimateTokens(request);
    let streamed = '';
    const onText = (delta: string): void => {
      streamed += delta;
      if (sent.purpose === 'turn' && sent.thread === undefined)
        host.onProgress?.({ type: 'text', delta });
    };
    try {
      const replying = this.#model.complete(request, { signal, onText });
      this.#learnWindow();
      const reply = await replying;
      if (reply.usage) window.calibrate(estimate, reply.usage.inputTokens);
      if (reply.warning) log.record({ type: 'notice', text: reply.warning });
      const usage = {
        inputTokens: reply.usage?.inputTokens || estimate,
        outputTokens:
          reply.usage?.outputTokens || tokensIn(reply.text + JSON.stringify(reply.calls)),
      };
      return { ...reply, usage };
    } catch (thrown) {
      signal.throwIfAborted();
      const error =
        thrown instanceof ModelError ? thrown : new ModelError('bad-request', messageOf(thrown));
      // A reply that broke off has been paid for.
      const usage =
        error.kind === 'interrupted' || streamed
          ? { inputTokens: estimate, outputTokens: tokensIn(streamed) }
          : undefined;
      log.record({ type: 'request-failed', kind: error.kind, message: error.message, usage });
      throw error;
    }
  }

  #record(
    thread: string | undefined,
    { text, calls, cutOff, usage, opaque }: ModelReply & { usage: Usage },
  ): Reply {
    const { log } = this.parts.run;
    const first = log.state.actions.size + 1;
    // Nothing in a reply that was cut off is executed, or replayed.
    const named = cutOff
      ? []
      : calls.map((call, index) => ({
          ...call,
          id: `call${(first + index).toString(36).padStart(5, '0')}`,
        }));
    log.record({
      type: 'replied',
      thread,
      text,
      calls: named,
      cutOff,
      usage,
      opaque: cutOff ? undefined : opaque,
    });
    return { text, cutOff, actions: threadOf(log.state, thread).open };
  }

  async #recover(
    error: ModelError,
    failures: number,
    thread: Thread,
  ): Promise<'switched' | undefined> {
    const {
      run: { log, host },
      window,
      signal,
    } = this.parts;
    const recovery = recoveryFor(error, failures);
    if (recovery.step === 'retry') {
      if (recovery.waitMs > 0)
        host.onProgress?.({
          type: 'activity',
          text: `Trying again in ${Math.ceil(recovery.waitMs / 1000)} s: ${error.message}`,
        });
      return sleep(recovery.waitMs, undefined, { signal });
    }
    if (recovery.step === 'compact' && thread.items.length > 1)
      return void window.shrinkBelow(thread, error.hints.contextWindow);
    if (recovery.step === 'stop' || !this.#spare)
      throw new Halt({ reason: 'model-error', detail: error.message, modelError: error.kind });
    log.record({
      type: 'notice',
      text: `${this.#spare.name} takes over from ${this.#model.name}: ${error.message}`,
    });
    [this.#model, this.#spare, this.#askedForWindow] = [this.#spare, undefined, false];
    window.reset();
    return 'switched';
  }

  /** In the background, so that no request waits for it. */
  #learnWindow(): void {
    const model = this.#model;
    if (this.#askedForWindow || this.parts.run.log.state.options.contextWindow !== undefined)
      return;
    this.#askedForWindow = true;
    void model
      .contextWindow()
      .then((tokens) => model === this.#model && this.parts.window.learn(tokens));
  }

  #refuseOversize(thread: Thread): void {
    const { contextWindow } = this.parts.run.log.state.options;
    const size = estimateTokens(thread);
    if (contextWindow === undefined || size <= contextWindow) return;
    const detail = `The task and instructions alone take about ${size} tokens, more than the context window of ${contextWindow}. Shorten the task, or use a larger window.`;
    throw new Halt({ reason: 'model-error', detail, modelError: 'context-overflow' });
  }
}
