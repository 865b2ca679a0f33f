export { askUser, saveFirst } from './ask';
export { executeCall } from './execute';
export type { Brief, Proposal, Tool, ToolContext, ToolResult } from './tool';
export { READING_TOOLS, specsOf, TOOLS } from './toolbox';
export { patchesOf } from './patches';
