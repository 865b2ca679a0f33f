export type { Survey } from './survey';
export type * from './types';
export { openWorkspace } from './workspace';
