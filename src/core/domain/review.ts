import type { Hunk } from './files';

/** `unknown`: it appeared while a test or a command ran. What the user changed is never listed. */
export type HunkOwner = 'run' | 'unknown';

export interface ReviewHunk extends Hunk {
  /** By content, and unique in its file. It stays the same when lines move. */
  id: string;
  owner: HunkOwner;
  decision: 'pending' | 'kept';
  /** The user has changed these lines since, so the hunk can be kept but not undone. */
  conflict: boolean;
  /** It stands for the file's creation, deletion or mode, or for contents that are not text. */
  whole: boolean;
}

/** A file that holds changes of the run. */
export interface FileUnderReview {
  path: string;
  /** `opaque`: it is not text, or too large. */
  kind: 'edited' | 'created' | 'deleted' | 'opaque';
  /** The file on disk, decoded and with no BOM. `null` if it is missing or opaque. */
  text: string | null;
  /** `text` without the pending hunks. */
  baseline: string | null;
  /** A log or a report that a test changed. Undo restores it, but it is no part of the change. */
  leftover: boolean;
  /** In the order of their lines in `text`. */
  hunks: ReviewHunk[];
}

/** Without `hunks`, all of the file's. */
export interface FileSelection {
  path: string;
  hunks?: string[];
}

export interface KeepRequest {
  /** Absent: the whole run. */
  files?: FileSelection[];
}

export interface UndoRequest extends KeepRequest {
  /** Takes kept hunks too. A host lists them first. */
  includeKept?: boolean;
}

export interface TakenHunk {
  path: string;
  id: string;
  line: number;
  owner: HunkOwner;
  kept: boolean;
}

export interface LeftFile {
  path: string;
  /**
   * `conflict`: the user changed the same lines. `not-stored`: the store lacks the old contents, or
   * cannot take the present ones. `moved`: a command moved it here, and it cannot go back.
   * `blocked`: a folder has its name, or a file has the name of its folder.
   */
  reason: 'conflict' | 'not-stored' | 'moved' | 'blocked';
}

/** What an undo or a redo did, or would do. A file is restored whole, or left as it is. */
export interface UndoResult {
  restored: string[];
  /** Empty for a redo. */
  taken: TakenHunk[];
  left: LeftFile[];
  /** The paths of `left`. */
  conflicts: string[];
  /** The turn after which the run now stands, if the conversation moved too. */
  turn?: number;
}

export interface GoBackResult extends UndoResult {
  turn: number;
  /** The numbers of the turns that are left behind. */
  leftTurns: number[];
  /** The approved commands of those turns. What they did beyond the files is not taken back. */
  commands: string[];
}

export interface UndoUnneededRequest {
  signal: AbortSignal;
  /** Is shown what would be taken, before any file changes. */
  confirm?: (preview: UndoResult) => Promise<boolean>;
}

export interface WholePatch {
  /** For `git apply`. Its paths start at the top of the repository. */
  patch: string;
  /** Changed files whose contents the store cannot give. */
  omitted: string[];
}
