import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { customHeadersRemoved } from '../custom-headers';
import type { Service } from '../endpoint';

/** The SDK with its retries off. The user's Anthropic account is named to Anthropic alone. */
export async function anthropicClient(
  service: Service,
  fetch: typeof globalThis.fetch,
): Promise<BaseAnthropic> {
  const { BaseAnthropic } = await import('@anthropic-ai/sdk/client');
  return new BaseAnthropic({
    // Its paths start with /v1, and people write the base URL both with and without.
    baseURL: service.baseUrl.replace(/\/v1$/, ''),
    defaultQuery: service.query,
    // Given no key, the SDK would look for one in the environment and in the user's profiles.
    apiKey: service.apiKey ?? 'none',
    authToken: null,
    webhookKey: null,
    defaultHeaders: headersFor(service),
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
    fetch,
  });
}

function headersFor({ vendor, apiKey }: Service): Record<string, string | null> {
  const authorization = { Authorization: apiKey ? `Bearer ${apiKey}` : null };
  if (vendor === 'anthropic') return authorization;
  return {
    ...customHeadersRemoved('ANTHROPIC_CUSTOM_HEADERS'),
    ...authorization,
    // Many gateways read only this older header.
    'X-Api-Key': apiKey ?? null,
  };
}
