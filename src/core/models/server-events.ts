import { ServiceFailure } from './classify';

/**
 * Splits a response body into the payloads of its server-sent events. A body that is no event stream is one payload.
 * An event that is labelled as an error is thrown.
 *
 * The SDK's reader is not used: it hides `[DONE]`, loses a last event that lacks its blank line, yields nothing
 * for a plain JSON answer, and takes quadratic time on a long event.
 */
export class ServerEvents {
  private readonly decoder = new TextDecoder();
  private format: 'unknown' | 'events' | 'whole' = 'unknown';
  private unfinished = '';
  private endedInReturn = false;
  private data: string[] = [];
  private isError = false;

  get isWholeBody(): boolean {
    return this.format === 'whole';
  }

  add(bytes: Uint8Array): string[] {
    let text = this.decoder.decode(bytes, { stream: true });
    if (this.format === 'unknown') {
      // Servers mislabel both formats, so the content type is not asked.
      text = (this.unfinished + text).trimStart();
      this.unfinished = '';
      if (/^(:|(data|event|id|retry|error):)/.test(text)) this.format = 'events';
      else if (text.length >= 'event:'.length) this.format = 'whole';
    }
    if (this.format === 'events') return this.takeLines(text);
    this.unfinished += text;
    return [];
  }

  end(): string[] {
    if (this.format === 'events') return this.takeLines('\n\n\n');
    return this.unfinished ? [this.unfinished] : [];
  }

  private takeLines(text: string): string[] {
    if (!text) return [];
    const lines = (this.endedInReturn && text.startsWith('\n') ? text.slice(1) : text).split(
      /\r\n|\r|\n/,
    );
    this.endedInReturn = text.endsWith('\r');
    lines[0] = this.unfinished + (lines[0] ?? '');
    this.unfinished = lines.pop() ?? '';
    return lines.flatMap((line) => this.takeLine(line));
  }

  private takeLine(line: string): string[] {
    // Older builds of llama.cpp report a failure in a field of their own.
    if (line.startsWith('data:') || line.startsWith('error:'))
      this.data.push(line.slice(line.indexOf(':') + 1));
    if (/^(error:|event: ?error$)/.test(line)) this.isError = true;
    if (line !== '') return [];
    const payload = this.data.join('\n').trim();
    if (this.isError) throw new ServiceFailure(payload);
    this.data = [];
    return payload ? [payload] : [];
  }
}
