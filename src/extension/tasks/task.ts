import type { NewAttachment } from '../../core/domain/attachments';
import type { KindName } from '../../core/domain/options';
import type { Folder } from '../folders';

export interface Task {
  folder: Folder;
  goal: string;
  /** The selection, problem or failure that the task started from. The model gets it too. */
  context?: string;
  /** Names the context in a few words. */
  about?: string;
  attachments?: NewAttachment[];
  /** Absent: a fix. */
  kind?: KindName;
  scope: string[];
  /** The user says that no test can show this change. */
  noProof: boolean;
  /** Absent: as the setting says. */
  secondOpinion?: boolean;
  /** The model proposes a plan before it writes. */
  plan?: boolean;
}

/** A task before the user has confirmed it. */
export type Draft = Pick<Task, 'folder' | 'goal'> & Partial<Task>;
