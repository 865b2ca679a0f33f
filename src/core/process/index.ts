export { childEnvironment, readOnlyEnvironment, withholdFromChildren } from './environment';
export { findProgram } from './find-program';
export { quoteArgument, shellName } from './platform';
export { runProcess, type ProcessRequest, type ProcessResult } from './run';
export { removeAfterExit } from './watchdog';
