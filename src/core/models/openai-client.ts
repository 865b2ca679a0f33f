import type { ClientOptions, OpenAI } from 'openai/client';
import { customHeadersRemoved } from './custom-headers';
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
    defaultHeaders: { ...customHeadersRemoved('OPENAI_CUSTOM_HEADERS'), ...headers },
  });
}

export async function openAiGet(
  service: Service,
  path: string,
  fetch: typeof globalThis.fetch,
): Promise<Response> {
  const client = await openAiClient(service, fetch);
  return client.get(path).asResponse();
}
