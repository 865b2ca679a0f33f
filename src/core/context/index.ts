export { wholeMessage } from './attachments';
export { canShrink, ContextWindow, type Summarise } from './window';
export {
  describePlan,
  describeTerms,
  instructionsFor,
  instructionsForPlanning,
  instructionsForQuestion,
  questionMessage,
  SUB_AGENT_INSTRUCTIONS,
  type Surroundings,
  taskMessage,
} from './instructions';
export { estimateTokens, tokensIn } from './tokens';
export { describeProject } from './orientation';
export { readRules, type Rules } from './rules';
