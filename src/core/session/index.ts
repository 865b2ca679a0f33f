export {
  describeStrength,
  kindTakesOpinion,
  mayOfferOpinion,
  opinionOf,
  strengtheningMessage,
  weakSpots,
} from '../checks';
export { decodeText, readable, revertHunks } from '../edits';
export { defaultHome } from '../journal';
export { kindNamed, KINDS } from '../kinds';
export {
  ANTHROPIC_BASE_URL,
  createModel,
  KEY_VARIABLES,
  keyFromEnvironment,
  keyVariableFor,
  listModels,
  OPENAI_BASE_URL,
  PROTOCOL_NAMES,
  tryModel,
} from '../models';
export { parseServers } from '../mcp';
export { isSecret, objectToPath, redact } from '../policy';
export { followIntoWorktree, topOfRepository } from '../workspace';
export { CHECK_TOOL, mendableChecks, textForAgent } from './agent-check';
export { AgentTurn } from './agent-turn';
export { isPlanning, leftTurns, presentTurns, turnStoodAfter } from '../state';
export { isCoveredByCheck } from './covering-check';
export { DEMO_TASK, demoModel } from './demo-model';
export { strengthenedClaimOf } from './headline';
export { listRuns, openRun } from './history';
export { describeHint, describeLabel } from './labels';
export { forgetDecision, listDecisions } from './standing-decisions';
export { changeTestCommand } from './test-command';
export { searchableFiles } from './project-files';
export { startCheck, startFix, startQuestion } from './start';
export { MOST_BLOCKS_IN_A_ROW } from './stop-rules';
