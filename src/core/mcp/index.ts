export { parseServers } from './config';
export { offerTools, type OfferedTool } from './offer';
export { secretsIn } from './secrets';
export { type CallOutcome, ToolServer } from './server';
export { withVariablesExpanded } from './variables';
