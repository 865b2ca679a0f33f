import type { Agent } from 'node:http';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

/** The core goes by the name, and advises the user to check the proxy settings. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';
}

const agents = new Map<string, Agent>();

/** Reads the variables as curl does, except that loopback is never proxied. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const proxy = variable(isSecure(url) ? 'https_proxy' : 'http_proxy') || variable('all_proxy');
  if (!proxy || LOOPBACK.test(url.hostname)) return undefined;

  const exemptions = variable('no_proxy').split(/[\s,]+/);
  if (exemptions.some((entry) => exempts(entry.toLowerCase(), url))) return undefined;

  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new ProxyError('the proxy variable is not an http:// or https:// address');
  }
  return new URL(address);
}

/** An entry of NO_PROXY covers its subdomains, with or without a leading `.` or `*.`. */
function exempts(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const domain = entry.replace(/^\*?\./, '');
  if (domain === '') return false;
  const port = url.port || (isSecure(url) ? '443' : '80');
  const hosts = [url.hostname, `${url.hostname}:${port}`];
  return hosts.some((host) => host === domain || host.endsWith(`.${domain}`));
}

export async function proxyAgent(url: URL, proxy: URL): Promise<Agent> {
  const key = `${url.protocol} ${proxy.href}`;
  const agent = agents.get(key) ?? (await newAgent(url, proxy));
  agents.set(key, agent);
  return agent;
}

async function newAgent(url: URL, proxy: URL): Promise<Agent> {
  if (isSecure(url)) {
    const { HttpsProxyAgent } = await import('https-proxy-agent');
    return new HttpsProxyAgent(proxy, { keepAlive: true });
  }
  const { HttpProxyAgent } = await import('http-proxy-agent');
  return new HttpProxyAgent(proxy, { keepAlive: false });
}

export function isSecure(url: URL): boolean {
  return url.protocol === 'https:';
}
