import type { Attachment, NewAttachment } from './attachments';
import type { RunMode, StopReason } from './events';
import type { Explanation } from './explanation';
import type { FilePatch } from './files';
import type { ConversationItem, ToolSpec } from './model';
import type { AddedTests } from './opinion';
import type { RunOptions } from './options';
import type { PlanDecision } from './plan';
import type { Models } from './ports';
import type { RunOutcome, RunResult } from './result';
import type {
  FileUnderReview,
  GoBackResult,
  KeepRequest,
  ReviewHunk,
  UndoRequest,
  UndoResult,
  UndoUnneededRequest,
  WholePatch,
} from './review';
import type { RunState } from './state';
import type { Strength } from './strength';
import type { ToolServers } from './tool-servers';

export type { NextStep, Report, RunOutcome, RunResult } from './result';

export interface RunListing {
  id: string;
  /** The mode, under the name that the JSON output has for it. */
  kind: RunMode;
  goal: string;
  startedAt: number;
  /** As the run was last judged. For a run that is `unreadable`, `goal` says why. */
  outcome: RunOutcome | 'unreadable';
  headline: string;
  stopReason?: StopReason;
  /** Some process is working on it. */
  isLive?: boolean;
  turns: number;
  changedFiles: string[];
}

/** One turn, as the model met it. */
export interface TurnRecord {
  number: number;
  model: string;
  input: { instructions: string; tools: ToolSpec[]; items: ConversationItem[] };
  /** What had left the input by then: cleared tool output and summarised turns. */
  cuts: string[];
  failedAttempts: string[];
  /** The hashes of the attached images that the model was not sent. */
  withheldImages?: string[];
  text: string;
  /** `raw` is the whole output, where the model saw only part of it. */
  calls: { name: string; arguments: string; status: string; output?: string; raw?: string }[];
}

/** What the user decides for one judgement. A waiver is for the findings of that moment. */
export interface UserDecisions {
  acceptTestChanges?: string[];
  /** Finding ids. */
  waive?: string[];
  settle?: 'done' | 'failed';
}

/** How many of the hunks that the proof does not need were taken back, and how many had to stay. */
export interface UnneededHunks {
  undone: number;
  kept: number;
}

export interface JudgingRequest {
  signal: AbortSignal;
  /** No earlier test run is reused. */
  fresh?: boolean;
  /** These replace the run's own. */
  options?: Partial<RunOptions>;
  decisions?: UserDecisions;
}

export interface RunRequest extends JudgingRequest {
  models: Models;
  /** The user's MCP servers. They are started for this request, and ended with it. */
  servers?: ToolServers;
  message?: string;
  /** They go with the message. */
  attachments?: Attachment[];
  /** The message asks for tests alone. As a follow-up it has the kind `tests`, for this once. */
  strengthens?: boolean;
  /** For a run whose plan awaits the user. A message alone sends the plan back. */
  plan?: PlanDecision;
}

export type PlanAnswer = Pick<RunRequest, 'plan' | 'options' | 'message'>;

export interface VerifyRequest extends JudgingRequest {
  /** Runs no test if no file differs from the base. */
  onlyIfChanged?: boolean;
}

export interface ExplainRequest {
  signal: AbortSignal;
  budgetSeconds?: number;
}

/**
 * One run, live or stored. `run`, `verify`, `undo` and `redo` hold the workspace's lock, and reject
 * with a BusyError if something else does. Cancelling through a signal ends an operation normally;
 * it does not reject.
 */
export interface Session {
  readonly state: RunState;
  readonly explanation: Explanation | undefined;
  /** As of the last `refresh`, another window or a terminal is working on this run. */
  readonly isLiveElsewhere: boolean;
  /** Pure, from the state. */
  result(): RunResult;

  /**
   * Runs the loop until it stops. On a stopped or crashed run, this resumes it with a fresh budget.
   * A message to a verified run is a new claim, judged against the files as they were verified.
   */
  run(request: RunRequest): Promise<RunResult>;
  /** Gives a live run a message, which the model sees in its next turn. */
  steer(text: string, attachments?: Attachment[]): void;
  /** Makes attachments ready for a message to this run. UsageError past a limit. */
  attach(attachments: NewAttachment[]): Promise<Attachment[]>;
  /** An attached image in base64, if it is still stored. */
  image(hash: string): Promise<string | undefined>;
  /**
   * Judges today's files with no model. Where there is a user, findings that only they can lift are
   * put to them.
   */
  verify(request: VerifyRequest): Promise<RunResult>;
  /** Opens a waived finding again, in every run of the workspace. It runs no test. */
  withdrawWaiver(id: string): Promise<void>;
  /**
   * Rehashes the files and asks the editor what is unsaved. It runs no test, and is safe at any
   * time.
   */
  refresh(): Promise<void>;
  /** As `refresh`, for unsaved files alone: instant, so it can follow typing. */
  refreshUnsaved(): void;

  /** The run changed files, and the last commit holds each of them as it is now. */
  isCommitted(): Promise<boolean>;
  /** Sorted by path. It takes no lock, and is safe at any time. */
  review(): Promise<FileUnderReview[]>;
  /** As `review`, for the text of one file's unsaved buffer. */
  hunksIn(path: string, text: string): Promise<ReviewHunk[]>;
  /** Changes no file, and works while the run is live. Gives the number of hunks newly kept. */
  keep(request?: KeepRequest): Promise<number>;
  /** What `undo` would do to the files as they are saved. */
  previewUndo(request?: UndoRequest): Promise<UndoResult>;
  /**
   * Takes pending hunks back, and never what the user changed. Unsaved files that it concerns are
   * saved first. Keeps, undos and redos wait for each other.
   */
  undo(request?: UndoRequest): Promise<UndoResult>;
  /** What `goBack` would do to the files as they are saved. */
  previewGoBack(turn: number): Promise<GoBackResult>;
  /**
   * Takes the files, the conversation and the claim back to how they stood after that turn, even one
   * that was left. It is an undo step, which can be redone until the model takes another turn.
   */
  goBack(turn: number): Promise<GoBackResult>;
  /** Reverses the last undo, file by file. UsageError if `state.redoStack` is empty. */
  redo(): Promise<UndoResult>;

  /**
   * Labels the source hunks, reporting `refreshed` as it goes. It gives way to any other operation.
   */
  explain(request: ExplainRequest): Promise<Explanation>;
  /**
   * Plants faults in the changed lines. It reports `refreshed` as `result().strength` grows, and
   * gives way as `explain` does. Undefined unless the suite has run on the present files.
   */
  measureStrength(request: ExplainRequest): Promise<Strength | undefined>;
  /**
   * Takes back the run's pending hunks that the proof does not need, as far as they can go together,
   * and verifies again. UsageError while a file is unsaved.
   */
  undoUnneeded(request: UndoUnneededRequest): Promise<UnneededHunks & { result: RunResult }>;

  /** The second opinion's tests, as diffs against the old files. Empty if it has none. */
  opinionTests(): Promise<FilePatch[]>;
  /**
   * Adds those tests to the project, as hunks of the run that can be undone. It overwrites nothing,
   * and leaves the verdict stale. UsageError if there are none.
   */
  addOpinionTests(): Promise<AddedTests>;

  /** The diffs of one action, or with no id, of the whole run. */
  patches(actionId?: string): Promise<FilePatch[]>;
  /** The run's changes alone, exactly, less those that were undone. */
  wholePatch(): Promise<WholePatch>;
  turn(number: number): Promise<TurnRecord>;
  markdown(): string;
}
