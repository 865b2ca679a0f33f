import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { HttpServer } from '../domain/tool-servers';
import { waitAtMost } from '../util/concurrency';
import { HUNG_UP } from './failures';
import type { Link, LinkEvents, Sdk } from './link';

const GOODBYE_MS = 1000;

/** Streamable HTTP, or the older form with server-sent events. */
export function httpLink(
  sdk: Sdk,
  { type, url, headers }: HttpServer,
  fetch: typeof globalThis.fetch,
  events: LinkEvents,
): Link {
  if (!/^https?:/i.test(url) || !URL.canParse(url)) {
    throw new Error('its "url" is no http or https address');
  }
  const options = { requestInit: { headers }, fetch: metered(fetch, events) };
  if (type === 'sse') {
    const transport = new sdk.SSEClientTransport(new URL(url), options);
    // The session ends with its one stream.
    transport.onerror = (error) => {
      if (error instanceof sdk.SseError) events.onLost(error.message);
    };
    return { transport, end: () => Promise.resolve() };
  }

  const transport = new sdk.StreamableHTTPClientTransport(new URL(url), options);
  noticeHangUps(transport, events);
  const endSession = (): Promise<void> => transport.terminateSession().catch(() => undefined);
  return { transport, end: () => waitAtMost(GOODBYE_MS, endSession()) };
}

/** The SDK would wait on for an answer whose stream has ended. */
function noticeHangUps(transport: StreamableHTTPClientTransport, events: LinkEvents): void {
  const answered = new Set<unknown>();
  transport.onmessage = (message) => {
    if (!('method' in message)) answered.add(message.id);
  };
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    const isCall = 'method' in message && 'id' in message && message.method === 'tools/call';
    if (!isCall) return send(message, options);
    const onRequestStreamEnd = (): void => {
      if (!answered.delete(message.id)) events.onLost(HUNG_UP);
    };
    return send(message, { ...options, onRequestStreamEnd });
  };
}

function metered(fetch: typeof globalThis.fetch, events: LinkEvents): typeof globalThis.fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    if (!response.body) return response;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        events.onBytes(chunk.length);
        controller.enqueue(chunk);
      },
    });
    const { status, statusText, headers } = response;
    return new Response(response.body.pipeThrough(meter), { status, statusText, headers });
  };
}
