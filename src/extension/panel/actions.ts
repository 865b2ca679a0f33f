import type { Attachment } from '../../core/domain/attachments';
import type { KindName, RunOptions } from '../../core/domain/options';
import type { PlanAnswer, RunListing, UserDecisions } from '../../core/domain/session';
import type { TestResult } from '../../core/domain/tests';
import type { DecisionView, Reference, RequestOf, Suggestion } from '../../protocol';
import type { Unsent } from '../attachments/tray';

/** What the session on show is doing. `explain` and `measure` run in the background, and give way. */
export type Operation = 'run' | 'verify' | 'undo' | 'explain' | 'measure';

/** A button on an error. Choosing it closes the error. */
export interface ErrorButton {
  label: string;
  run: () => unknown;
  /** It leads to the panel, so only a notification offers it. */
  toPanel?: boolean;
}

export interface NewTask {
  goal: string;
  kind?: KindName;
  scope: string[];
  noProof: boolean;
  /** Absent: as the setting says. */
  secondOpinion?: boolean;
  plan?: boolean;
}

/** What the user decides on verifying a run again. */
export interface Reverification {
  decisions?: UserDecisions;
  fresh?: boolean;
  options?: Pick<Partial<RunOptions>, 'testCommand' | 'noProof'>;
  kind?: KindName;
}

/**
 * What the panel's controls ask for. Each is about the session on show, and paths are relative to
 * its root. A rejection is shown in the panel as an error.
 */
export interface PanelActions {
  /** Resolves to whether a run began. If none did, the panel gives the user their text back. */
  start(task: NewTask, attached: readonly Unsent[]): Promise<boolean>;
  /** Goes on with an ended run. Resolves, as soon as that is known, to whether it did. */
  resume(message?: string, attachments?: Attachment[]): Promise<boolean>;
  /** As `resume`, for a run whose plan awaits the user. */
  answerPlan(answer: PlanAnswer): Promise<boolean>;
  suggest(request: RequestOf<'suggestions'>): Promise<Suggestion[]>;
  readReference(reference: Reference): Promise<Unsent>;
  /** Makes them ready for a message to the run. */
  storeAttachments(attached: readonly Unsent[]): Promise<Attachment[]>;
  /** Cancels the present operation. */
  stop(): void;
  /** With no session on show, judges the uncommitted changes. */
  verify(request?: Reverification): Promise<void>;
  verifySince(): Promise<void>;
  nameTestCommand(): Promise<void>;
  withdrawWaiver(finding: string): Promise<void>;
  listDecisions(): Promise<DecisionView[]>;
  /** Resolves to whether it is gone. */
  removeDecision(decision: DecisionView): Promise<boolean>;
  fixTest(test: TestResult): Promise<void>;

  /** Goes to the next change that awaits Keep or Undo. */
  review(): Promise<void>;
  openFile(path: string, line?: number): Promise<void>;
  openDiff(path: string): Promise<void>;
  /** With no paths, every file. */
  keep(paths?: string[]): Promise<void>;
  undo(paths?: string[]): Promise<void>;
  redo(): Promise<void>;
  goBack(turn: number): Promise<void>;

  explain(): Promise<void>;
  undoUnneeded(): Promise<void>;
  measureStrength(): Promise<void>;
  strengthen(): Promise<void>;
  askOpinion(): Promise<void>;
  addOpinionTests(): Promise<void>;
  copyEvidence(): Promise<void>;

  listRuns(): Promise<RunListing[]>;
  openRun(id: string): Promise<void>;
  chooseModel(): Promise<void>;
  /** Opens the walkthrough, with its example. */
  getStarted(): Promise<void>;
  showLog(): void;
}
