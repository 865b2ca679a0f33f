export { followIntoWorktree, topOfRepository, baseOfCommitsSince } from './git/worktrees';
export { InstalledFolder } from './installed-folder';
export type { HeldFile, Survey } from './survey';
export type * from './types';
export { openWorkspace } from './workspace';
