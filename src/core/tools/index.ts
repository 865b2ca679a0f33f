export { askUser, saveFirst } from './ask';
export type { Brief, Effect, Proposal, Timing, Tool, ToolContext, ToolResult } from './tool';
export { Toolbox, toolboxFor } from './toolbox';
export { namedEncoding } from './named-encoding';
export { patchesOf } from './patches';
export { PLAN_STOP } from './propose-plan';
