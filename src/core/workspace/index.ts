export type * from './types';
export { openWorkspace } from './workspace';
