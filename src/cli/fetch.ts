import type { Dispatcher } from 'undici';

/** Node's own fetch gives up after 300 s of silence. The model's idle timeout decides instead. */
const TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: 5000 };
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

export const commandLineFetch: typeof fetch = async (input, init) => {
  const undici = await import('undici');
  const url = new URL(input instanceof Request ? input.url : input);
  const dispatcher = LOOPBACK.test(url.hostname) ? (direct ??= new undici.Agent(TIMEOUTS)) : (proxied ??= new undici.EnvHttpProxyAgent(TIMEOUTS));
  return (undici.fetch as unknown as typeof fetch)(url, { ...init, dispatcher } as RequestInit);
};
