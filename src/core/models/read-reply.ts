import * as z from 'zod';
import { LIMITS } from '../domain/limits';
import { ModelError } from '../domain/model';
import { ServiceFailure } from './classify';
import type { Exchange } from './exchange';
import { isObject, parseJson } from './json';
import type { ReplyReader } from './protocol';
import { ServerEvents } from './server-events';

/** Usage follows the finish reason, and some servers then leave the stream open. */
const USAGE_WAIT_MS = 1000;

/** A 200 with no event in it. */
export class EmptyAnswer extends Error {}

/** Feeds the answer to the reader. Resolves only if the service said that the reply was over. */
export async function readReply(
  exchange: Pick<Exchange, 'read' | 'lingerFor'>,
  reader: ReplyReader,
): Promise<void> {
  const events = new ServerEvents();
  let isEmpty = true;
  for (let isOpen = true; isOpen;) {
    const bytes = await exchange.read().catch((error: unknown) => {
      if (!reader.ended || !(error instanceof ModelError) || error.kind !== 'interrupted')
        throw error;
    });
    isOpen = bytes !== undefined;
    for (const payload of bytes ? events.add(bytes) : events.end()) {
      if (payload === '[DONE]') {
        isOpen = false;
        break;
      }
      isEmpty = false;
      // What is cut short after the end can only be the usage.
      if (!bytes && reader.ended && parseJson(payload) === undefined) break;
      if (events.isWholeBody) takeWholeBody(payload, reader);
      else takeEvent(parseJson(payload), reader);
      if (reader.ended) exchange.lingerFor(USAGE_WAIT_MS);
    }
  }
  if (isEmpty) throw new EmptyAnswer();
  if (!reader.ended)
    throw new ModelError(
      'interrupted',
      'The model service ended its reply before the reply was complete.',
    );
}

export function checkCallCount(count: number): void {
  if (count > LIMITS.replyCalls)
    throw new ModelError(
      'bad-request',
      `The model's reply passed the limit of ${LIMITS.replyCalls} tool calls.`,
    );
}

function takeWholeBody(body: string, reader: ReplyReader): void {
  if (!/^[[{]/.test(body)) {
    throw new ModelError(
      'not-found',
      "The answer is a web page or plain text, not a model's reply. Check the base URL, which usually ends in /v1.",
    );
  }
  const json = parseJson(body);
  if (!Array.isArray(json)) takeEvent(json, reader);
  if (!reader.ended) throw new ServiceFailure(body);
}

function takeEvent(event: unknown, reader: ReplyReader): void {
  if (!isObject(event))
    throw new ModelError(
      'interrupted',
      'The model service sent something that is not a JSON object.',
    );
  if (event.error || event.type === 'error' || event.object === 'error')
    throw new ServiceFailure(JSON.stringify(event));
  try {
    reader.take(event);
  } catch (error) {
    if (error instanceof z.ZodError)
      throw new ModelError(
        'interrupted',
        `The model service sent a malformed reply, at "${error.issues[0]?.path.join('.')}".`,
      );
    throw error;
  }
}
