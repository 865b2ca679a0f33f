export { listModels } from './catalog';
export { type Endpoint, keyFromEnvironment, OPENAI_BASE_URL } from './endpoint';
export { looksLikeToolCall } from './prose-calls';
export { PROTOCOL_NAMES } from './protocols';
export { recoveryFor, type Recovery } from './recovery';
export { createModel, type ModelSettings } from './service-model';
export { tryModel } from './try-model';
