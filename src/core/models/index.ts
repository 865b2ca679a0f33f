export { listModels } from './catalog';
export { type Endpoint, keyFromEnvironment, OPENAI_BASE_URL } from './endpoint';
export { looksLikeToolCall } from './prose-calls';
export { recoveryFor, type Recovery } from './recovery';
export { createModel, type ModelSettings, tryModel } from './service-model';
