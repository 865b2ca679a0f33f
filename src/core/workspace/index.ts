export { pathWithin } from './disk/names';
export type * from './types';
export { openWorkspace } from './workspace';
