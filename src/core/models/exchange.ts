import type { OpenAI } from 'openai/client';
import { LIMITS } from '../domain/limits';
import { ModelError } from '../domain/model';
import { FAILURE_BODY_SIZE, ServiceFailure } from './classify';
import { createClient } from './client';
import { connectionError } from './connection-error';
import type { Service } from './endpoint';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One HTTP request and its answer, watched for silence. Every method rejects with the signal's reason once that is aborted. */
export class Exchange {
  private readonly controller = new AbortController();
  private readonly cancel = (): void => this.controller.abort(this.signal.reason);
  private timer?: NodeJS.Timeout;
  private body?: ReadableStreamDefaultReader<Uint8Array>;
  private bytesRead = 0;
  private lingering = false;

  constructor(
    private readonly service: Service,
    private readonly signal: AbortSignal,
    private readonly idleSeconds: number,
  ) {}

  /** Resolves once a successful answer begins. A refusal is a ServiceFailure. */
  async send(request: (client: OpenAI) => Promise<Response>): Promise<void> {
    // The SDK drops error bodies of other shapes than OpenAI's, and the causes of timeouts, so they are kept here.
    let failure: unknown;
    const client = await createClient(this.service, (url, init) =>
      this.fetch(url, init).catch((error: unknown) => {
        failure = error;
        throw error;
      }),
    );
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', this.cancel);
    const silence = `sent nothing for ${this.idleSeconds} s. If the model is just slow, raise the idle timeout.`;
    this.abortAfter(
      this.idleSeconds * 1000,
      () =>
        new ModelError('interrupted', `The model service at ${this.service.baseUrl} ${silence}`),
    );
    await request(client).catch((error: unknown) => {
      throw failure ?? error;
    });
  }

  /** The next bytes of the answer, or undefined at its end. Any byte, a keep-alive too, shows that the service is there. */
  async read(): Promise<Uint8Array | undefined> {
    const bytes = (await this.body?.read().catch((error: unknown) => this.rethrow(error)))?.value;
    this.controller.signal.throwIfAborted();
    if (!this.lingering) this.timer?.refresh();
    this.bytesRead += bytes?.length ?? 0;
    if (this.bytesRead > LIMITS.replyBytes)
      throw new ModelError(
        'bad-request',
        `The model's reply passed the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`,
      );
    return bytes;
  }

  async text(maxBytes: number = LIMITS.replyBytes): Promise<string> {
    const parts: Uint8Array[] = [];
    for (let bytes; this.bytesRead < maxBytes && (bytes = await this.read());) parts.push(bytes);
    return new TextDecoder().decode(Buffer.concat(parts).subarray(0, maxBytes));
  }

  /** From now on, reading fails after this long, whatever arrives. */
  lingerFor(ms: number): void {
    this.lingering = true;
    this.abortAfter(
      ms,
      () => new ModelError('interrupted', 'The stream stayed open after its end.'),
    );
  }

  /** For an answer that was read to its end: a body that ends by itself leaves the connection fit for the next request. */
  release(): void {
    this.lingerFor(250);
    this.timer?.unref();
    this.signal.removeEventListener('abort', this.cancel);
    this.read().then(
      (more) => (more ? this.close() : clearTimeout(this.timer)),
      () => this.close(),
    );
  }

  close(): void {
    clearTimeout(this.timer);
    this.signal.removeEventListener('abort', this.cancel);
    this.controller.abort();
  }

  private async fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    // A redirect is not followed: it would take the code, and perhaps the key, somewhere that the user did not name.
    const response = await this.service
      .fetch(url, { ...init, signal: this.controller.signal, redirect: 'manual' })
      .catch((error: unknown) => this.rethrow(error));
    this.timer?.refresh();
    this.body = response.body?.getReader();
    if (response.ok) return response;
    const body = await this.text(FAILURE_BODY_SIZE).catch(() => '');
    this.signal.throwIfAborted();
    throw new ServiceFailure(body, response.status, response.headers);
  }

  private abortAfter(ms: number, reason: () => ModelError): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.controller.abort(reason()), Math.min(ms, LONGEST_TIMER_MS));
  }

  private rethrow(error: unknown): never {
    this.controller.signal.throwIfAborted();
    throw connectionError(error, this.service.baseUrl, this.body !== undefined);
  }
}
