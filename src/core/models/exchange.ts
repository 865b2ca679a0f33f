import { LIMITS } from '../domain/limits';
import { ModelError } from '../domain/model';
import { FAILURE_BODY_SIZE, ServiceFailure } from './classify';
import { connectionError } from './connection-error';
import type { Service } from './endpoint';

/** A longer delay would make a timer fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const RELEASE_WAIT_MS = 250;

/**
 * One HTTP request and its answer, watched for silence.
 * Every method rejects with the signal's reason once that is aborted.
 */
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
  async send(request: (fetch: typeof globalThis.fetch) => Promise<unknown>): Promise<void> {
    // An SDK wraps what its fetch throws, and loses the cause on the way.
    let failure: unknown;
    const watchedFetch: typeof fetch = async (url, init) => {
      try {
        return await this.fetch(url, init);
      } catch (error) {
        failure = error;
        throw error;
      }
    };
    try {
      await request(watchedFetch);
    } catch (error) {
      throw failure ?? error;
    }
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    for (let bytes = await this.read(); bytes; bytes = await this.read()) yield bytes;
  }

  async text(maxBytes: number = LIMITS.replyBytes): Promise<string> {
    const parts: Uint8Array[] = [];
    for await (const bytes of this.chunks()) {
      parts.push(bytes);
      if (this.bytesRead >= maxBytes) break;
    }
    return new TextDecoder().decode(Buffer.concat(parts).subarray(0, maxBytes));
  }

  /** From now on, reading fails after this long, whatever arrives. */
  lingerFor(ms: number): void {
    this.lingering = true;
    this.interruptAfter(ms, 'The stream stayed open after its end.');
  }

  /** For a complete reply. If the body ends by itself, the connection can serve the next one. */
  release(): void {
    this.lingerFor(RELEASE_WAIT_MS);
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
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', this.cancel);
    this.interruptAfter(
      this.idleSeconds * 1000,
      `The model service at ${this.service.baseUrl} sent nothing for ${this.idleSeconds} s. ` +
        'If the model is just slow, raise the idle timeout.',
    );
    // A redirect would take the code, and perhaps the key, to a place that the user did not name.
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

  /** The next bytes of the answer, or undefined at its end. */
  private async read(): Promise<Uint8Array | undefined> {
    const next = await this.body?.read().catch((error: unknown) => this.rethrow(error));
    this.controller.signal.throwIfAborted();
    // Any byte, a keep-alive too, shows that the service is there.
    if (!this.lingering) this.timer?.refresh();
    this.bytesRead += next?.value?.length ?? 0;
    if (this.bytesRead > LIMITS.replyBytes) {
      const limit = `${LIMITS.replyBytes / 2 ** 20} MiB`;
      throw new ModelError('bad-request', `The model's reply passed the limit of ${limit}.`);
    }
    return next?.value;
  }

  private interruptAfter(ms: number, message: string): void {
    const interrupt = (): void => this.controller.abort(new ModelError('interrupted', message));
    clearTimeout(this.timer);
    this.timer = setTimeout(interrupt, Math.min(ms, LONGEST_TIMER_MS));
  }

  private rethrow(error: unknown): never {
    this.controller.signal.throwIfAborted();
    const answerHadBegun = this.body !== undefined;
    throw connectionError(error, this.service.baseUrl, answerHadBegun);
  }
}
