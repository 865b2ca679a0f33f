import { setTimeout as delay } from 'node:timers/promises';
import { UsageError } from '../domain/errors';
import {
  type Model,
  type ModelCallOptions,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from '../domain/model';
import { findContextWindow } from './catalog';
import { chatProtocol } from './chat';
import { classify, ServiceFailure, wordsOf } from './classify';
import { adjustmentFor, type Dialect, firstDialect } from './dialect';
import { type Endpoint, type Service, serviceAt } from './endpoint';
import { Exchange } from './exchange';
import type { Protocol } from './protocol';
import { EmptyAnswer, readReply } from './read-reply';
import { recoveryFor } from './recovery';
import { responsesProtocol } from './responses';
import { emptyAnswerError, truncationWarning } from './silent-overflow';

export interface ModelSettings extends Endpoint {
  model: string;
  api?: Dialect['api'];
  temperature?: number;
  idleTimeoutSeconds?: number;
}

const DEFAULT_IDLE_SECONDS = 300;
const PROBE_DELAY_MS = 200;

export function createModel(settings: ModelSettings): Model {
  if (!settings.model.trim()) throw new UsageError('The model has no name.');
  const service = serviceAt(settings);
  const dialect = {
    ...firstDialect(service.vendor, settings.api),
    temperature: settings.temperature,
  };
  return new ServiceModel(
    settings.model,
    service,
    dialect,
    settings.idleTimeoutSeconds ?? DEFAULT_IDLE_SECONDS,
  );
}

/** Shows at little cost that the address, the key and the name work. */
export async function tryModel(model: Model, signal: AbortSignal): Promise<void> {
  const request: ModelRequest = {
    instructions: 'Answer in one word.',
    items: [{ role: 'user', text: 'Ready?' }],
    tools: [],
    maxOutputTokens: 16,
  };
  for (let failures = 1; ; failures++) {
    try {
      await model.complete(request, { signal, onText: () => undefined });
      return;
    } catch (error) {
      if (
        !(error instanceof ModelError) ||
        error.kind !== 'adjusted' ||
        recoveryFor(error, failures).step !== 'retry'
      )
        throw error;
    }
  }
}

/** A model behind an OpenAI-compatible endpoint. */
class ServiceModel implements Model {
  private protocol: Protocol;
  private latestAttempt?: Promise<unknown>;
  private window?: number;
  private hasAnswered = false;
  private hasWarned = false;

  constructor(
    readonly name: string,
    private readonly service: Service,
    private dialect: Dialect,
    private readonly idleSeconds: number,
  ) {
    this.protocol = this.newProtocol();
  }

  /** Lets a request that is about to start go first: it must not be delayed, and it makes a local server load the model. */
  async contextWindow(): Promise<number | undefined> {
    if (!this.latestAttempt) await delay(PROBE_DELAY_MS);
    await this.latestAttempt;
    return (this.window ??= await findContextWindow(this.service, this.name));
  }

  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelReply> {
    const attempt = this.attempt(request, options);
    this.latestAttempt = attempt.catch(() => undefined);
    return attempt;
  }

  private async attempt(
    request: ModelRequest,
    { signal, onText }: ModelCallOptions,
  ): Promise<ModelReply> {
    const { protocol } = this;
    const exchange = new Exchange(this.service, signal, this.idleSeconds);
    const reader = protocol.newReader(onText);
    try {
      await exchange.send((client) => protocol.send(client, request));
      await readReply(exchange, reader);
      signal.throwIfAborted();
    } catch (error) {
      exchange.close();
      signal.throwIfAborted();
      throw this.explain(error, request);
    }
    exchange.release();
    this.hasAnswered = true;
    return this.withWarning(reader.reply(), request);
  }

  private withWarning(reply: ModelReply, request: ModelRequest): ModelReply {
    const warning = this.hasWarned ? undefined : truncationWarning(request, reply, this.service);
    this.hasWarned ||= warning !== undefined;
    return warning ? { ...reply, warning } : reply;
  }

  private explain(error: unknown, request: ModelRequest): unknown {
    if (error instanceof EmptyAnswer) return emptyAnswerError(request, this.service);
    if (error instanceof ServiceFailure) return this.adjustTo(error, request);
    // The address has worked, so this is an outage, which deserves more patience than a typing error.
    if (error instanceof ModelError && error.kind === 'unreachable' && this.hasAnswered)
      return new ModelError('server', error.message);
    return error;
  }

  private adjustTo(failure: ServiceFailure, request: ModelRequest): ModelError {
    const error = classify(failure, this.service);
    const isAboutRequest = ['bad-request', 'not-found', 'context-overflow'].includes(error.kind);
    const adjustment = isAboutRequest
      ? adjustmentFor(wordsOf(failure), request, this.dialect)
      : undefined;
    if (!adjustment) return error;
    this.dialect = { ...this.dialect, ...adjustment.change };
    this.protocol = this.newProtocol();
    return new ModelError(
      'adjusted',
      `The model service refused the request, which goes again ${adjustment.says}.`,
    );
  }

  private newProtocol(): Protocol {
    const issuer = `${this.dialect.api} ${this.service.baseUrl} ${this.name}`;
    return (this.dialect.api === 'chat' ? chatProtocol : responsesProtocol)(
      this.name,
      issuer,
      this.dialect,
    );
  }
}
