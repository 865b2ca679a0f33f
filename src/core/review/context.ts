import type { Host, Recorder } from '../domain/ports';
import type { Workspace } from '../workspace';

export type ReviewWorkspace = Pick<
  Workspace,
  'read' | 'versionOnDisk' | 'load' | 'store' | 'keep' | 'canRestore' | 'blockedAmong' | 'restore'
>;

/** The part of a run that its review needs. */
export interface ReviewContext {
  log: Recorder;
  workspace: ReviewWorkspace;
  host: Pick<Host, 'editor'>;
}
