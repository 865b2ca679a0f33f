import type { OpenAI } from 'openai/client';
import type { Service } from './endpoint';

/** The SDK with its retries off, and with nothing of the user's OpenAI account unless the service is OpenAI. */
export async function createClient(
  service: Service,
  fetch: typeof globalThis.fetch,
): Promise<OpenAI> {
  const { OpenAI } = await import('openai/client');
  const isOpenAi = service.vendor === 'openai';
  return new OpenAI({
    baseURL: service.baseUrl,
    defaultQuery: service.query,
    // Given no key, the SDK would take OPENAI_API_KEY.
    apiKey: service.apiKey ?? 'none',
    adminAPIKey: null,
    ...(!isOpenAi && { organization: null, project: null }),
    defaultHeaders: { ...(!isOpenAi && customHeadersRemoved()), ...ownHeaders(service) },
    maxRetries: 0,
    logLevel: 'off',
    fetch,
  });
}

function ownHeaders({ apiKey }: Service): Record<string, string | null> {
  return { Accept: 'application/json', Authorization: apiKey ? `Bearer ${apiKey}` : null };
}

function customHeadersRemoved(): Record<string, null> {
  const lines = (process.env.OPENAI_CUSTOM_HEADERS ?? '')
    .split('\n')
    .filter((line) => line.includes(':'));
  return Object.fromEntries(lines.map((line) => [line.slice(0, line.indexOf(':')).trim(), null]));
}
