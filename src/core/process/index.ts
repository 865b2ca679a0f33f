export { childEnvironment, readOnlyEnvironment, withholdFromChildren } from './environment';
export { findProgram } from './find-program';
export { quoteArgument, shellName } from './platform';
export { directExecutor, type Executor } from './executor';
export type { ProcessRequest, ProcessResult } from './run';
export { removeAfterExit } from './watchdog';
