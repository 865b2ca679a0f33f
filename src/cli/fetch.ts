import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { isSecure, proxyAgent, ProxyError, proxyFor } from './proxy';

const CONNECT_TIMEOUT_SECONDS = 6;
const STATUSES_WITHOUT_BODY = [204, 205, 304];
const BAD_GATEWAY = 502;

/**
 * As much of fetch as a model needs: a text body, a streamed answer, no redirects. Node's own fetch
 * ignores the proxy variables, gives up after 300 s of silence, and takes more memory.
 */
export const commandLineFetch: typeof fetch = async (input, init = {}) => {
  const url = new URL(input instanceof Request ? input.url : input);
  const http = isSecure(url) ? await import('node:https') : await import('node:http');
  const proxy = proxyFor(url, process.env);
  const request = http.request(url, {
    method: init.method,
    headers: { ...Object.fromEntries(new Headers(init.headers)), 'accept-encoding': 'identity' },
    agent: await agentFor(url, proxy, http.globalAgent),
  });
  try {
    request.end(init.body);
    return responseOf(await answerTo(request, init.signal));
  } catch (error) {
    request.destroy();
    init.signal?.throwIfAborted();
    if (!proxy || !(error instanceof Error)) throw error;
    throw new ProxyError(`through the proxy ${proxy.host}: ${error.message}`);
  }
};

/** `false` asks for a new connection. */
async function agentFor(url: URL, proxy: URL | undefined, shared: Agent): Promise<Agent | false> {
  if (proxy) return proxyAgent(url, proxy);
  // llama.cpp closes a connection just after promising to keep it, so only TLS ones are reused.
  return isSecure(url) ? shared : false;
}

function responseOf(answer: IncomingMessage): Response {
  const status = answer.statusCode ?? BAD_GATEWAY;
  const headers = new Headers();
  for (const [name, value] of Object.entries(answer.headers)) headers.set(name, String(value));
  const body = STATUSES_WITHOUT_BODY.includes(status) ? null : answer;
  return new Response(body, { status, headers });
}

function answerTo(request: ClientRequest, signal?: AbortSignal | null): Promise<IncomingMessage> {
  let timer: NodeJS.Timeout | undefined;
  const stopTimer = (): void => clearTimeout(timer);
  const answer = new Promise<IncomingMessage>((resolve, reject) => {
    const giveUp = (): void =>
      reject(new Error(`no connection within ${CONNECT_TIMEOUT_SECONDS} s`));
    timer = setTimeout(giveUp, CONNECT_TIMEOUT_SECONDS * 1000).unref();
    request.on('socket', (socket) => onceConnected(request, socket, stopTimer));
    // The agent would pass the proxy's refusal on as if it were the service's.
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`it answered HTTP ${statusCode}`));
    });
    request.on('response', resolve).on('error', reject);

    // Node's own `signal` option throws an uncaught error on an abort just as the answer ends.
    const hangUp = (): void => {
      request.destroy();
      reject(new Error('aborted'));
    };
    if (signal?.aborted) hangUp();
    signal?.addEventListener('abort', hangUp);
    request.on('close', () => signal?.removeEventListener('abort', hangUp));
  });
  return answer.finally(stopTimer);
}

function onceConnected(request: ClientRequest, socket: Socket, listener: () => void): void {
  const needsHandshake = request.protocol === 'https:' && !request.reusedSocket;
  if (needsHandshake) socket.once('secureConnect', listener);
  else if (socket.connecting) socket.once('connect', listener);
  else listener();
}
