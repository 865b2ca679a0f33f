import type { Attachment } from './attachments';
import type { EventOf, Notes, RunMode, Stop } from './events';
import type { Comparison, Evidence } from './evidence';
import type { FileChange, FileVersion, SnapshotId } from './files';
import type { ConversationItem, ToolCall, ToolSpec } from './model';
import type { Opinion } from './opinion';
import type { KindName, RunOptions } from './options';
import type { Plan } from './plan';
import type { Answer, Prompt } from './prompts';
import type { HunkOwner } from './review';
import type { SandboxState } from './sandbox';
import type { MeasuredStrength } from './strength';
import type { Environment } from './tests';

export interface Action {
  call: ToolCall;
  /** The `delegate` call that it belongs to, if any. */
  thread?: string;
  /** `queued`: asked for, with no effect begun. `pending`: its effect is under way. */
  status: 'queued' | 'pending' | 'done' | 'failed' | 'unknown';
  intent?: EventOf<'action-started'>;
  result?: EventOf<'action-ended'>;
  changes: FileChange[];
  /** The workspace as last seen when the action ended. */
  snapshotAfter?: SnapshotId;
}

export interface Turn {
  /** From 1. */
  number: number;
  text: string;
  cutOff: boolean;
  actions: Action[];
}

/** What happened, in order, for people. Entries are only ever appended. */
export type TimelineEntry =
  | { kind: 'turn'; turn: Turn }
  | {
      kind: 'message';
      from: 'user' | 'harness';
      text: string;
      forUser?: string;
      attachments?: Attachment[];
    }
  | { kind: 'notice'; text: string }
  | { kind: 'asked'; prompt: Prompt; answer: Answer }
  | { kind: 'stop'; stop: Stop; verified?: boolean };

/** What one agent sees: the main one, or a sub-agent. */
export interface Thread {
  instructions: string;
  tools: ToolSpec[];
  /** Its first message, which outlives any compaction. */
  task: string;
  taskAttachments?: Attachment[];
  items: ConversationItem[];
  /** The last reply's calls, until every one of them has its result. */
  open: Action[];
  awaitsReply: boolean;
  /** Messages that came during a request or its calls. They follow the results. */
  inbox: ConversationItem[];
}

export interface Totals {
  turns: number;
  toolCalls: number;
  modelRequests: number;
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  risky: number;
  rejections: number;
}

/** One thing that happened to a file. What changed between two entries is the user's. */
export type FileEvent =
  | ChangeEntry
  | { type: 'restored'; change: FileChange }
  /** The file is again as the run's first `historyLength` entries left it, with the user's edits. */
  | { type: 'rewound'; change: FileChange; historyLength: number }
  | { type: 'kept'; hunks: string[] }
  /** From format 1: the hunks that this version holds are kept, or with no version, all. */
  | { type: 'kept-as-in'; version?: FileVersion | null };

export type HistoryEntry = FileEvent & {
  /** Among the entries of all files, from 0. */
  position: number;
  /** What `edits` had for the file until then. */
  editsBefore?: FileChange[];
};

export interface ChangeEntry {
  type: 'changed';
  change: FileChange;
  owner: HunkOwner;
  /** With the other changes of the same action or test run. */
  event: EventOf<'changed'>;
}

/** An undo that can be redone. */
export interface UndoStep {
  /** From 1. */
  number: number;
  at: number;
  /** The files that have not been redone. */
  changes: FileChange[];
  /** What it took out of `edits`. */
  edits: Map<string, FileChange[]>;
  /** It was cut off, so the next undo completes it. */
  partial: boolean;
  /** It went back to a turn, so a redo brings back the conversation too. */
  wentBack?: { from: Moment };
}

/** How the run stood at one time: its conversation, its claim, and how far its files had come. */
export interface Moment extends Pick<RunState, KeptInMoment> {
  timelineLength: number;
  /** The main thread held the first `length` of `items`, and then `tail`. */
  conversation: Pick<Thread, 'instructions' | 'tools' | 'items'> & {
    length: number;
    tail: ConversationItem[];
  };
  base: VersionOfProject;
  /** Some of what was verified had been undone. */
  wasUndone: boolean;
}

type KeptInMoment =
  | 'historyLength'
  | 'left'
  | 'unread'
  | 'notes'
  | 'plan'
  | 'stop'
  | 'options'
  | 'followUps'
  | 'verified'
  | 'waivers'
  | 'approvedPaths'
  | 'opinions';

export interface VersionOfProject {
  snapshot: SnapshotId;
  environment: Environment;
}

export interface VerifiedVersion extends VersionOfProject {
  /** How many undos the run had had by then. */
  undoCount: number;
  /** The ignored files that a tool had written by then, and that the snapshot therefore holds. */
  ignored: string[];
}

/** A message to a verified run, and how the run stood when it came. */
export interface FollowUp {
  text: string;
  earlierBase: VersionOfProject;
  earlierVerified?: VerifiedVersion;
  earlierOutcome?: EventOf<'followed-up'>['earlierOutcome'];
  /** What the run had changed. */
  earlierFiles: string[];
  /** The ignored files that a tool had written, and that the follow-up's base therefore holds. */
  earlierIgnored: string[];
  /** The source files that the claim before it changed. */
  earlierSource: string[];
  /** For one that strengthens the tests: the kind that the run goes back to afterwards. */
  interruptedKind?: KindName;
  editCount: number;
}

/** `reduce(events)`, as all but the reducer see it. To change it, record an event. */
export type RunState = {
  readonly [Field in keyof MutableRunState]: ReadOnly<MutableRunState[Field]>;
};

type ReadOnly<Value> =
  Value extends Map<infer Key, infer Item>
    ? ReadonlyMap<Key, Readonly<Item>>
    : Value extends Set<infer Item>
      ? ReadonlySet<Item>
      : Value extends (infer Item)[]
        ? readonly Readonly<Item>[]
        : Readonly<Value>;

/** For the reducer alone. */
export interface MutableRunState {
  id: string;
  mode: RunMode;
  root: string;
  goal: string;
  startedAt: number;
  options: RunOptions;
  /** What the present claim is measured against. A follow-up moves it to files that a model wrote. */
  base: SnapshotId;
  baseEnvironment: Environment;
  /** For a `check`: the name that the base was given by. */
  revision?: string;
  /** Oldest first. The last one is the present claim. */
  followUps: FollowUp[];
  /** The files on which the present claim was last verified. */
  verified?: VerifiedVersion;
  /** Absent before the first attempt, and in a run of release 0.1.0. */
  sandbox?: SandboxState;

  timeline: TimelineEntry[];
  /** The entries that were left behind by going back to a turn. */
  left: Set<TimelineEntry>;
  /** How many entries there were when the model was last asked for a turn. */
  entriesSent: number;
  turns: Turn[];
  /** How the run stood after each turn, by its number. */
  moments: Map<number, Moment>;
  /** The latest turn, until something new begins. */
  endingTurn?: number;
  /** From going back until the next turn: the options of which the conversation knows. */
  optionsAsTold?: RunOptions;
  actions: Map<string, Action>;
  main: Thread;
  subAgents: Map<string, Thread>;
  notes?: Notes;
  /** One that is not accepted awaits the user, and lapses with their next message. */
  plan?: Plan & { accepted: boolean };
  /** The user has said something that no request has carried yet. */
  unread: boolean;
  totals: Totals;
  /** The totals when the loop last started; budgets count from there. */
  totalsAtResume: Totals;
  /** Absent while the run is live, and after a crash. */
  stop?: Stop;

  /** The workspace as last seen. */
  snapshot: SnapshotId;
  environment: Environment;
  unsaved: readonly string[];
  /** Every step by which the run changed each file, oldest first. */
  edits: Map<string, FileChange[]>;
  /** Files whose change was approved: in person, or by the standing approval of all actions. */
  approvedPaths: Map<string, 'user' | 'policy'>;
  /** Ignored files that a tool wrote, as they were before. */
  ignoredBefore: Map<string, FileVersion | null>;
  /** By path, oldest first. Nothing is ever taken out, so a hunk that comes back is known. */
  histories: Map<string, HistoryEntry[]>;
  /** Their entries, all counted. */
  historyLength: number;
  /** The newest is last. */
  redoStack: UndoStep[];
  undoCount: number;
  /** An undo or a redo that has begun and not ended. */
  restoring?: EventOf<'restore-started'>;

  comparisons: Map<SnapshotId, Comparison>;
  /** The newest evidence for each `evidenceKey`. */
  evidence: Map<string, Evidence>;
  /** Tests, by `testKey`, that both failed and passed under one `evidenceKey`. */
  flaky: Map<string, Set<string>>;
  waivers: Set<string>;
  /** By the base that each was written for. */
  opinions: Map<SnapshotId, Opinion>;
  /** The second model is at work. */
  awaitsOpinion: boolean;
  /** By their keys. */
  strengths: Map<string, MeasuredStrength>;
}
