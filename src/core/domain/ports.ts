import type { NewEvent, RunEvent } from './events';
import type { Model } from './model';
import type { Answer, Prompt } from './prompts';
import type { RunState } from './state';

export interface UserPort {
  /**
   * Undefined if nobody is there any more. Rejects with the signal's reason if the run is cancelled
   * first.
   */
  ask(prompt: Prompt, signal: AbortSignal): Promise<Answer | undefined>;
}

/** One save in the editor, with the file's bytes on disk around it. */
export interface Save {
  path: string;
  /** `null`: the save made the file. */
  before: Buffer | null;
  after: Buffer;
}

/** Paths are relative to the workspace root. */
export interface EditorPort {
  unsavedFiles(): string[];
  save(paths: string[]): Promise<void>;
  /**
   * Files that the user saved after this time. Such a change is theirs, even while a command runs.
   */
  savedSince(time: number): string[];
  /** The user's saves after this time, oldest first. They are theirs, even while a command runs. */
  savesSince?(time: number): Promise<Save[]>;
  /** The encoding in which the editor would open the file, as VS Code names it. */
  encodingOf?(path: string): string | undefined;
  /** Errors that the language server reports now and did not before this write, one a line. */
  newErrors(paths: string[], write: () => Promise<void>): Promise<string[]>;
}

/** What is happening right now. It is shown and never stored. */
export type Progress =
  /** Replaces the last activity, and ends any streamed text or output that came before it. */
  | { type: 'activity'; text: string }
  | { type: 'text'; delta: string }
  | { type: 'output'; delta: string }
  /** State changed with no event, or hunks were labelled. */
  | { type: 'refreshed' };

/** All that the core needs from the editor or the command line. */
export interface Host {
  /** The store. */
  home: string;
  /** The folder that holds `hooks/`, beside the bundles. */
  assetsDir: string;
  /** Absent when there is nobody to ask. */
  user?: UserPort;
  editor?: EditorPort;
  /** VS Code's own folder, where it ships ripgrep. */
  appRoot?: string;
  /** Values that must reach neither the model nor the journal. */
  secrets?: () => string[];
  /** Commands that the user's settings allow, beyond the built-in and the remembered ones. */
  allowedCommands?: () => string[];
  /** Called after the state has taken the event in. */
  onEvent?: (event: RunEvent) => void;
  onProgress?: (progress: Progress) => void;
}

export interface Models {
  primary: Model;
  fallback?: Model;
  /** For a second opinion. By default the primary one gives it. */
  second?: Model;
}

/** The only way to change a run's state. */
export interface Recorder {
  readonly state: RunState;
  /** The state takes the event in at once, and the journal soon after. */
  record(event: NewEvent): void;
  /**
   * Resolves once all that was recorded is on disk. Rejects with a StoreError if it never will be.
   */
  flush(): Promise<void>;
  /** As `flush`, but it waits only until a kill of this process would lose nothing. */
  write(): Promise<void>;
}
