export { childEnvironment, readOnlyEnvironment, withholdFromChildren } from './environment';
export { findProgram } from './find-program';
export { quoteArgument, withForwardSlashes, shellName } from './platform';
export { directExecutor, type Executor } from './executor';
export type { ProcessRequest, ProcessResult } from './run';
export { type Confinement, type PathRule, rulesFor } from './sandbox/confinement';
export { findSandbox, sandboxExecutor } from './sandbox/sandbox';
export { startService } from './service';
export { removeAfterExit } from './watchdog';
