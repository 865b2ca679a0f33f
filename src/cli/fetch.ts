import type { Agent, ClientRequest, IncomingMessage } from 'node:http';

const CONNECT_TIMEOUT_SECONDS = 6;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

const proxyAgents = new Map<string, Agent>();

/**
 * As much of fetch as a model needs: a text body, a streamed answer, no redirects. Node's own fetch ignores
 * the proxy variables, gives up after 300 s of silence, and takes more memory for its WebAssembly parser.
 */
export const commandLineFetch: typeof fetch = async (input, init = {}) => {
  const url = new URL(input instanceof Request ? input.url : input);
  const { request, globalAgent } =
    url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const proxy = proxyFor(url, process.env);
  const outgoing = request(url, {
    method: init.method,
    headers: { ...Object.fromEntries(new Headers(init.headers)), 'accept-encoding': 'identity' },
    // llama.cpp closes a connection just after promising to keep it, so only TLS connections, which are dear, are reused.
    agent: proxy ? await agentFor(url, proxy) : url.protocol === 'https:' && globalAgent,
  });
  const answer = await answerTo(outgoing.end(init.body), init.signal).catch((error: unknown) => {
    outgoing.destroy();
    init.signal?.throwIfAborted();
    throw proxy && error instanceof Error
      ? new Error(`through the proxy ${proxy.host}: ${error.message}`)
      : error;
  });
  const status = answer.statusCode ?? 502;
  const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  return new Response([204, 205, 304].includes(status) ? null : answer, { status, headers });
};

/** Reads the variables as curl does, except that loopback is never proxied. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const proxy =
    variable(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy') || variable('all_proxy');
  if (!proxy || LOOPBACK.test(url.hostname)) return undefined;
  if (
    variable('no_proxy')
      .toLowerCase()
      .split(/[\s,]+/)
      .some((entry) => exempts(entry, url))
  )
    return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error('the proxy variable is not an http:// or https:// address');
  return new URL(address);
}

function exempts(entry: string, url: URL): boolean {
  const name = entry.replace(/^\*?\./, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return (
    entry === '*' ||
    (name !== '' &&
      [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(`.${name}`)))
  );
}

async function agentFor(url: URL, proxy: URL): Promise<Agent> {
  const ProxyAgent =
    url.protocol === 'https:'
      ? (await import('https-proxy-agent')).HttpsProxyAgent
      : (await import('http-proxy-agent')).HttpProxyAgent;
  const key = `${url.protocol} ${proxy.href}`;
  const agent =
    proxyAgents.get(key) ?? new ProxyAgent(proxy, { keepAlive: url.protocol === 'https:' });
  proxyAgents.set(key, agent);
  return agent;
}

function answerTo(request: ClientRequest, signal?: AbortSignal | null): Promise<IncomingMessage> {
  let timer: NodeJS.Timeout | undefined;
  const connected = (): void => clearTimeout(timer);
  return new Promise<IncomingMessage>((resolve, reject) => {
    timer = setTimeout(
      () => reject(new Error(`no connection within ${CONNECT_TIMEOUT_SECONDS} s`)),
      CONNECT_TIMEOUT_SECONDS * 1000,
    ).unref();
    request.on('socket', (socket) => {
      if (request.protocol === 'https:' && !request.reusedSocket)
        socket.once('secureConnect', connected);
      else if (socket.connecting) socket.once('connect', connected);
      else connected();
    });
    // The agent would pass the proxy's refusal on as if it were the service's.
    request.on(
      'proxyConnect',
      ({ statusCode }: { statusCode: number }) =>
        statusCode === 200 || reject(new Error(`it answered HTTP ${statusCode}`)),
    );
    request.on('response', resolve).on('error', reject);
    // Node's own `signal` option throws an uncaught error when the abort comes just as the answer ends.
    const hangUp = (): void => {
      request.destroy();
      reject(new Error('aborted'));
    };
    if (signal?.aborted) hangUp();
    signal?.addEventListener('abort', hangUp);
    request.on('close', () => signal?.removeEventListener('abort', hangUp));
  }).finally(connected);
}
