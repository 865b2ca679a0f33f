import * as z from 'zod';
import { ModelError } from '../domain/model';
import { classify, ServiceFailure } from './classify';
import { type Endpoint, type Service, serviceAt } from './endpoint';
import { Exchange } from './exchange';
import { openAiGet } from './openai-client';
import type { Protocol } from './protocol-types';
import { protocolFor } from './protocols';
import { ifValid, parseServiceJson } from './service-json';

const LIST_IDLE_SECONDS = 15;
const PROBE_MS = 5000;

const size = ifValid(z.number().int().positive());
const entrySchema = z.object({
  id: z.string(),
  owned_by: ifValid(z.string()),
  context_length: size, // OpenRouter, Together
  context_window: size, // Groq
  max_context_length: size, // Mistral
  max_model_len: size, // vLLM, SGLang
  max_input_tokens: size, // Anthropic
});
type ModelEntry = z.infer<typeof entrySchema>;
const listSchema = z.union([
  z.object({ data: z.array(entrySchema).nullable() }).transform(({ data }) => data ?? []),
  z.array(entrySchema),
]);

const llamaPropsSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const ollamaLoadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: size })),
});
const lmStudioListSchema = z.object({
  data: z.array(z.object({ id: z.string(), loaded_context_length: size })),
});

type Send = (fetch: typeof globalThis.fetch) => Promise<unknown>;

export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const service = serviceAt(endpoint);
  const entries = await modelsAt(service, protocolFor(undefined, service.vendor), signal);
  if (!entries) {
    throw new ModelError(
      'not-found',
      `${service.baseUrl}/models is not a list of models. ` +
        'Check the base URL, which usually ends in /v1.',
    );
  }
  const names = new Set(entries.map((entry) => entry.id));
  return [...names].sort();
}

/** The window that the model runs with. A local server often gives far less than it could take. */
export async function findContextWindow(
  service: Service,
  protocol: Protocol,
  model: string,
): Promise<number | undefined> {
  if (service.vendor === 'openai') return undefined;
  const signal = AbortSignal.timeout(PROBE_MS);
  const ask = <T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> =>
    get(service, (fetch) => openAiGet(service, path, fetch), schema, signal).catch(() => undefined);
  const isOurs = (name: string): boolean => name === model || name === `${model}:latest`;

  const entries = (await modelsAt(service, protocol, signal).catch(() => undefined)) ?? [];
  const entry = entries.find(({ id }) => isOurs(id));
  const listed = entry && listedWindow(entry);
  if (listed || service.vendor) return listed;

  // Local servers tell through their own APIs, beside /v1.
  const root = service.baseUrl.replace(/\/v1$/, '');
  const isLlamaCpp = entries[0]?.owned_by === 'llamacpp';
  if (isLlamaCpp) {
    const props = await ask(`${root}/props`, llamaPropsSchema);
    return props?.default_generation_settings.n_ctx;
  }
  const isLmStudio = entry?.owned_by === 'organization_owner';
  if (isLmStudio) {
    const list = await ask(`${root}/api/v0/models`, lmStudioListSchema);
    return list?.data.find(({ id }) => isOurs(id))?.loaded_context_length;
  }
  const ollama = await ask(`${root}/api/ps`, ollamaLoadedSchema);
  return ollama?.models.find(({ name }) => isOurs(name))?.context_length;
}

function listedWindow(entry: ModelEntry): number | undefined {
  return (
    entry.max_model_len ??
    entry.context_length ??
    entry.context_window ??
    entry.max_context_length ??
    entry.max_input_tokens
  );
}

function modelsAt(
  service: Service,
  protocol: Protocol,
  signal: AbortSignal,
): Promise<ModelEntry[] | undefined> {
  return get(service, (fetch) => protocol.requestModels(service, fetch), listSchema, signal);
}

async function get<T>(
  service: Service,
  send: Send,
  schema: z.ZodType<T>,
  signal: AbortSignal,
): Promise<T | undefined> {
  const exchange = new Exchange(service, signal, LIST_IDLE_SECONDS);
  try {
    await exchange.send(send);
    const json = parseServiceJson(await exchange.text());
    return schema.safeParse(json).data;
  } catch (error) {
    throw error instanceof ServiceFailure ? classify(error, service) : error;
  } finally {
    exchange.close();
  }
}
