export { wholeMessage } from './attachments';
export { canShrink, ContextWindow, type Summarise } from './window';
export {
  describeTerms,
  instructionsFor,
  instructionsForQuestion,
  questionMessage,
  SUB_AGENT_INSTRUCTIONS,
  taskMessage,
} from './instructions';
export { estimateTokens, tokensIn } from './tokens';
export { describeProject } from './orientation';
export { readRules, type Rules } from './rules';
