export { askUser, saveFirst } from './ask';
export { executeCall } from './execute';
export type { Brief, Effect, Proposal, Timing, Tool, ToolContext, ToolResult } from './tool';
export { READING_TOOLS, specsOf, Toolbox, toolboxFor, TOOLS } from './toolbox';
export { namedEncoding } from './named-encoding';
export { patchesOf } from './patches';
