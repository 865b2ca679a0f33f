import { setTimeout as delay } from 'node:timers/promises';
import { UsageError } from '../domain/errors';
import {
  type Model,
  type ModelCallOptions,
  ModelError,
  type ModelErrorKind,
  type ModelReply,
  type ModelRequest,
  type ReasoningLevel,
} from '../domain/model';
import { adjustmentFor } from './adjustments';
import { isClaude, withBoundReasoning } from '../domain/reasoning-binding';
import { findContextWindow } from './catalog';
import { classify, complaintIn, ServiceFailure } from './classify';
import { type Dialect, knownDialect } from './dialect';
import { type Endpoint, type Service, serviceAt } from './endpoint';
import { Exchange } from './exchange';
import type { Protocol, Sender, Target } from './protocol-types';
import { protocolFor, protocolNamed } from './protocols';
import { EmptyAnswer, readReply } from './read-reply';
import { emptyAnswerError, truncationWarning } from './silent-overflow';

export interface ModelSettings extends Endpoint {
  model: string;
  /** One of `PROTOCOL_NAMES`. Absent: the one that suits the service. */
  api?: string;
  temperature?: number;
  reasoning?: ReasoningLevel;
  idleTimeoutSeconds?: number;
}

const DEFAULT_IDLE_SECONDS = 300;
const PROBE_DELAY_MS = 200;
/** The refusals that a request in another form might avoid. */
const ADJUSTABLE: ModelErrorKind[] = ['bad-request', 'not-found', 'context-overflow'];

/** A model behind an HTTP endpoint, in any protocol. Both hosts get theirs here. */
export function createModel(settings: ModelSettings): Model {
  const { model, temperature, reasoning, idleTimeoutSeconds = DEFAULT_IDLE_SECONDS } = settings;
  if (!model.trim()) throw new UsageError('The model has no name.');
  const service = serviceAt(settings);
  const api = protocolFor(settings.api, service.vendor).name;
  const dialect = { ...knownDialect(service.vendor, api, model), temperature, level: reasoning };
  return new ServiceModel(model, service, dialect, idleTimeoutSeconds);
}

/** How requests go to a model now. A change of dialect makes a new one. */
interface Route {
  target: Target;
  protocol: Protocol;
  send: Sender;
}

function routeTo(service: Service, model: string, dialect: Dialect): Route {
  const protocol = protocolNamed(dialect.api);
  const issuer = `${protocol.name} ${service.baseUrl} ${model}`;
  const target = { service, model, dialect, issuer };
  return { target, protocol, send: protocol.newSender(target) };
}

class ServiceModel implements Model {
  private route: Route;
  private latestAttempt?: Promise<unknown>;
  private window?: number;
  private hasAnswered = false;
  private hasWarned = false;

  constructor(
    readonly name: string,
    private readonly service: Service,
    dialect: Dialect,
    private readonly idleSeconds: number,
  ) {
    this.route = routeTo(service, name, dialect);
  }

  async contextWindow(): Promise<number | undefined> {
    // A request that is about to start goes first, since it makes a local server load the model.
    if (!this.latestAttempt) await delay(PROBE_DELAY_MS);
    await this.latestAttempt;
    this.window ??= await findContextWindow(this.service, this.route.protocol, this.name);
    return this.window;
  }

  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelReply> {
    const bindsReasoning = this.route.protocol.name === 'anthropic' || isClaude(this.name);
    const attempt = bindsReasoning
      ? withBoundReasoning(request, (bound) => this.attempt(bound, options))
      : this.attempt(request, options);
    this.latestAttempt = attempt.catch(() => undefined);
    return attempt;
  }

  private async attempt(
    request: ModelRequest,
    { signal, onText }: ModelCallOptions,
  ): Promise<ModelReply> {
    const { target, protocol, send } = this.route;
    const exchange = new Exchange(this.service, signal, this.idleSeconds);
    const reader = protocol.newReader(target, onText);
    try {
      await exchange.send((fetch) => send(request, fetch));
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
    if (this.hasWarned) return reply;
    const warning = truncationWarning(request, reply, this.service);
    if (!warning) return reply;
    this.hasWarned = true;
    return { ...reply, warning };
  }

  private explain(error: unknown, request: ModelRequest): unknown {
    if (error instanceof EmptyAnswer) return emptyAnswerError(request, this.service);
    if (error instanceof ServiceFailure) return this.adjustTo(error, request);
    // The address has worked, so this is an outage, which deserves more patience than a typo.
    if (error instanceof ModelError && error.kind === 'unreachable' && this.hasAnswered) {
      return new ModelError('server', error.message);
    }
    return error;
  }

  private adjustTo(failure: ServiceFailure, request: ModelRequest): ModelError {
    const { dialect } = this.route.target;
    const error = classify(failure, this.service, { model: this.name, level: dialect.level });
    if (!ADJUSTABLE.includes(error.kind)) return error;
    const adjustment = adjustmentFor(complaintIn(failure), request, dialect);
    if (!adjustment) return error;
    this.route = routeTo(this.service, this.name, { ...dialect, ...adjustment.change });
    return new ModelError(
      'adjusted',
      `The model service refused the request, which goes again ${adjustment.description}.`,
    );
  }
}
