export { InstalledFolder } from './installed-folder';
export type { HeldFile, Survey } from './survey';
export type * from './types';
export { openWorkspace } from './workspace';
