import { UsageError } from '../domain/errors';

export const OPENAI_BASE_URL = 'https://api.openai.com/v1';
export const ANTHROPIC_BASE_URL = 'https://api.anthropic.com/v1';

export interface Endpoint {
  baseUrl: string;
  apiKey?: string;
  /** Each host brings its own, because proxies and certificates are the host's business. */
  fetch?: typeof fetch;
}

const VENDORS = {
  'https://api.openai.com': 'openai',
  'https://api.anthropic.com': 'anthropic',
  'https://api.deepseek.com': 'deepseek',
  'https://api.groq.com': 'groq',
  'https://api.mistral.ai': 'mistral',
  'https://codestral.mistral.ai': 'mistral',
  'https://generativelanguage.googleapis.com': 'gemini',
  'https://openrouter.ai': 'openrouter',
} as const;
export type Vendor = (typeof VENDORS)[keyof typeof VENDORS];

/** The variables in which users keep a service's key. Each goes to that service alone. */
const VENDOR_KEYS: Partial<Record<Vendor, string>> = {
  openai: 'OPENAI_API_KEY',
  anthropic: 'ANTHROPIC_API_KEY',
  gemini: 'GEMINI_API_KEY',
  openrouter: 'OPENROUTER_API_KEY',
};

/** Every variable that a key may be taken from. */
export const KEY_VARIABLES: string[] = ['PROOFLOOP_API_KEY', ...Object.values(VENDOR_KEYS)];

/** An endpoint that has been checked. */
export interface Service {
  /** With no query and no closing slash, so it is safe to show and to append to. */
  baseUrl: string;
  query: Record<string, string>;
  /** Absent for a local server or a gateway. */
  vendor?: Vendor;
  apiKey?: string;
  fetch: typeof fetch;
}

/** People paste the whole address of a request. */
const REQUEST_PATH = /(\/chat\/completions|\/responses|\/messages)?\/*$/;
const NOT_PRINTABLE_ASCII = /[^ -~]/;

export function serviceAt(endpoint: Endpoint): Service {
  const url = parseBaseUrl(endpoint.baseUrl);
  const apiKey = endpoint.apiKey?.trim() || undefined;
  if (apiKey && NOT_PRINTABLE_ASCII.test(apiKey)) {
    throw new UsageError(
      'The API key holds a line break or a character that is not ASCII. Copy it again.',
    );
  }
  return {
    baseUrl: url.origin + url.pathname.replace(REQUEST_PATH, ''),
    query: Object.fromEntries(url.searchParams),
    vendor: vendorOf(url),
    apiKey,
    fetch: endpoint.fetch ?? ((input, init) => fetch(input, init)),
  };
}

export function keyFromEnvironment(
  baseUrl: string,
  env: Record<string, string | undefined>,
): string | undefined {
  const ownKey = env.PROOFLOOP_API_KEY?.trim();
  if (ownKey) return ownKey;
  const variable = keyVariableFor(baseUrl);
  if (!variable) return undefined;
  return env[variable]?.trim() || undefined;
}

/** The service's own variable for its key, if it has one. */
export function keyVariableFor(baseUrl: string): string | undefined {
  const vendor = URL.canParse(baseUrl) ? vendorOf(new URL(baseUrl)) : undefined;
  return vendor && VENDOR_KEYS[vendor];
}

function vendorOf(url: URL): Vendor | undefined {
  return (VENDORS as Record<string, Vendor>)[url.origin];
}

/** The messages do not quote the URL, which may hold a password, or be a misplaced key. */
function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new UsageError(
      'The base URL must be a whole http:// or https:// address, ' +
        'such as http://localhost:11434/v1.',
    );
  }
  if (url.username || url.password) {
    throw new UsageError(
      'The base URL must not hold a user name or password. Give the API key on its own.',
    );
  }
  return url;
}
