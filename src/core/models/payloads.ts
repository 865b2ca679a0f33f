import { createParser } from 'eventsource-parser';
import { ServiceFailure } from './classify';

const STARTS_EVENT_STREAM = /^(:|(data|event|id|retry|error):)/;
const LONGEST_STREAM_START = 'event:'.length;

/**
 * Splits a response body into payloads: one for each server-sent event, or the whole body if the
 * server does not stream. An event that is labelled as an error is thrown.
 *
 * The OpenAI SDK's reader would hide `[DONE]`, lose a last event that lacks its blank line, and
 * yield nothing for a plain JSON answer.
 */
export class PayloadSplitter {
  private readonly decoder = new TextDecoder();
  private format: 'unknown' | 'events' | 'whole' = 'unknown';
  /** The text so far, while it is not known to be an event stream. */
  private held = '';
  private readonly payloads: string[] = [];
  private readonly parser = createParser({
    onEvent: ({ event, data }) => {
      const payload = data.trim();
      if (event === 'error') throw new ServiceFailure(payload);
      if (payload) this.payloads.push(payload);
    },
    onError: ({ field, value = '' }) => {
      // Older builds of llama.cpp report a failure in a field of their own.
      if (field === 'error') throw new ServiceFailure(value.trim());
    },
  });

  get isWholeBody(): boolean {
    return this.format === 'whole';
  }

  /** Returns the payloads that these bytes complete. */
  add(bytes: Uint8Array): string[] {
    const text = this.decoder.decode(bytes, { stream: true });
    if (this.format === 'events') return this.feed(text);
    this.held += text;
    if (this.format === 'whole') return [];

    // Servers mislabel both formats, so the first characters decide, not the content type.
    this.held = this.held.trimStart();
    if (STARTS_EVENT_STREAM.test(this.held)) {
      this.format = 'events';
      return this.feed(this.held);
    }
    if (this.held.length >= LONGEST_STREAM_START) this.format = 'whole';
    return [];
  }

  end(): string[] {
    // The last event may lack the blank line that closes it.
    if (this.format === 'events') return this.feed('\n\n');
    return this.held ? [this.held] : [];
  }

  private feed(text: string): string[] {
    this.parser.feed(text);
    return this.payloads.splice(0);
  }
}
