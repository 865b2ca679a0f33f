export { listModels } from './catalog';
export {
  ANTHROPIC_BASE_URL,
  type Endpoint,
  KEY_VARIABLES,
  keyFromEnvironment,
  keyVariableFor,
  OPENAI_BASE_URL,
} from './endpoint';
export { looksLikeToolCall } from './prose-calls';
export { PROTOCOL_NAMES } from './protocols';
export { couldComeFromImages, recoveryFor, type Recovery } from './recovery';
export { createModel, type ModelSettings } from './service-model';
export { withoutThoughts } from './thoughts';
export { tryModel } from './try-model';
