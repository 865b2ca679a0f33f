import * as z from 'zod';
import { LIMITS } from '../domain/limits';
import { ModelError } from '../domain/model';
import { ServiceFailure } from './classify';
import type { Exchange } from './exchange';
import { PayloadSplitter } from './payloads';
import type { ReplyReader } from './protocol-types';
import { isObject, parseServiceJson } from './service-json';

/** Usage follows the finish reason, and some servers then leave the stream open. */
const USAGE_WAIT_MS = 1000;
const END_OF_STREAM = '[DONE]';

/** A 200 with no event in it. */
export class EmptyAnswer extends Error {}

/** Feeds the answer to the reader. Resolves only if the service said that the reply was over. */
export async function readReply(exchange: Exchange, reader: ReplyReader): Promise<void> {
  const splitter = new PayloadSplitter();
  let isEmpty = true;
  for await (const payload of payloadsOf(exchange, splitter, reader)) {
    if (payload === END_OF_STREAM) break;
    isEmpty = false;
    if (splitter.isWholeBody) takeWholeBody(payload, reader);
    else takeEvent(parseServiceJson(payload), reader);
    if (reader.ended) exchange.lingerFor(USAGE_WAIT_MS);
  }
  if (isEmpty) throw new EmptyAnswer();
  if (!reader.ended) {
    throw new ModelError(
      'interrupted',
      'The model service ended its reply before the reply was complete.',
    );
  }
}

export function checkCallCount(count: number): void {
  if (count <= LIMITS.replyCalls) return;
  throw new ModelError(
    'bad-request',
    `The model's reply passed the limit of ${LIMITS.replyCalls} tool calls.`,
  );
}

/** Once the reply has ended, a broken stream or a cut event can cost only the usage. */
async function* payloadsOf(
  exchange: Exchange,
  splitter: PayloadSplitter,
  reader: ReplyReader,
): AsyncGenerator<string> {
  try {
    for await (const bytes of exchange.chunks()) yield* splitter.add(bytes);
  } catch (error) {
    const wasInterrupted = error instanceof ModelError && error.kind === 'interrupted';
    if (!wasInterrupted || !reader.ended) throw error;
  }
  for (const payload of splitter.end()) {
    if (reader.ended && parseServiceJson(payload) === undefined) return;
    yield payload;
  }
}

function takeWholeBody(body: string, reader: ReplyReader): void {
  if (!body.startsWith('{') && !body.startsWith('[')) {
    throw new ModelError(
      'not-found',
      "The answer is a web page or plain text, not a model's reply. " +
        'Check the base URL, which usually ends in /v1.',
    );
  }
  const json = parseServiceJson(body);
  // Gemini wraps its errors in an array.
  if (!Array.isArray(json)) takeEvent(json, reader);
  if (!reader.ended) throw new ServiceFailure(body);
}

function takeEvent(event: unknown, reader: ReplyReader): void {
  if (!isObject(event)) {
    throw new ModelError(
      'interrupted',
      'The model service sent something that is not a JSON object.',
    );
  }
  if (event.error || event.type === 'error' || event.object === 'error') {
    throw new ServiceFailure(JSON.stringify(event));
  }
  try {
    reader.take(event);
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const field = error.issues[0]?.path.join('.');
    throw new ModelError('interrupted', `The model service sent a malformed reply, at "${field}".`);
  }
}
