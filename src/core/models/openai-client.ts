import type { ClientOptions, OpenAI } from 'openai/client';
import type { Service } from './endpoint';

/** The SDK with its retries off. The user's OpenAI account is named to OpenAI alone. */
export async function openAiClient(
  service: Service,
  fetch: typeof globalThis.fetch,
): Promise<OpenAI> {
  const { OpenAI } = await import('openai/client');
  const options: ClientOptions = {
    baseURL: service.baseUrl,
    defaultQuery: service.query,
    // Given no key, the SDK would take OPENAI_API_KEY.
    apiKey: service.apiKey ?? 'none',
    adminAPIKey: null,
    maxRetries: 0,
    logLevel: 'off',
    fetch,
  };
  const headers = {
    Accept: 'application/json',
    Authorization: service.apiKey ? `Bearer ${service.apiKey}` : null,
  };
  if (service.vendor === 'openai') return new OpenAI({ ...options, defaultHeaders: headers });
  return new OpenAI({
    ...options,
    organization: null,
    project: null,
    defaultHeaders: { ...customHeadersRemoved(), ...headers },
  });
}

/** The SDK reads OPENAI_CUSTOM_HEADERS by itself, and drops a header that is set to null. */
function customHeadersRemoved(): Record<string, null> {
  const lines = (process.env.OPENAI_CUSTOM_HEADERS ?? '').split('\n');
  const names = lines
    .filter((line) => line.includes(':'))
    .map((line) => line.slice(0, line.indexOf(':')).trim());
  return Object.fromEntries(names.map((name) => [name, null]));
}
