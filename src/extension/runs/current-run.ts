import * as vscode from 'vscode';
import type { Interruption } from '../../core/domain/errors';
import type { RunEvent } from '../../core/domain/events';
import type { Progress } from '../../core/domain/ports';
import type { Answer, Prompt } from '../../core/domain/prompts';
import type { Session } from '../../core/domain/session';
import { isBusy } from '../../protocol';
import { type Folder, requireTrust } from '../folders';
import { Owner } from '../lifetime';
import type { Operation, Panel } from '../panel';
import { FIX_TASK, Problem, SHOW_PANEL, STOP, commandButton } from '../problems';

export interface ShownRun {
  session: Session;
  folder: Folder;
}

interface RunningOperation {
  operation: Operation;
  controller: AbortController;
  ended: Promise<unknown>;
}

/** The one run that this window shows, and the operation under way. Every view follows it. */
export class CurrentRun extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly recorded = this.own(new vscode.EventEmitter<RunEvent>());
  private running?: RunningOperation;
  private shownRun?: ShownRun;
  private openQuestions = 0;

  readonly onDidChange = this.changed.event;
  readonly onDidRecord = this.recorded.event;

  constructor(private readonly panel: Panel) {
    super();
  }

  get shown(): ShownRun | undefined {
    return this.shownRun;
  }

  get operation(): Operation | undefined {
    return this.running?.operation;
  }

  get isBusy(): boolean {
    return isBusy(this.operation);
  }

  get isAsking(): boolean {
    return this.openQuestions > 0;
  }

  /** The run on show, while neither its own work nor an unsaved edit may have moved its lines. */
  get atRest(): ShownRun | undefined {
    if (this.isBusy && !this.isAsking) return undefined;
    return this.shown?.session.state.unsaved.length === 0 ? this.shown : undefined;
  }

  show(shown: ShownRun | undefined): void {
    this.shownRun = shown;
    this.panel.show(shown?.session, shown?.folder.label);
    this.changed.fire();
  }

  requireShown(): ShownRun {
    if (!this.shown) {
      throw new Problem(
        'There is no run here yet.',
        FIX_TASK,
        commandButton('Verify changes', 'proofloop.verify'),
      );
    }
    return this.shown;
  }

  requireFree(): void {
    if (this.isBusy) {
      throw new Problem(
        'proofloop is still working. Wait for it, or stop it first.',
        SHOW_PANEL,
        STOP,
      );
    }
  }

  /** The run on show, for work that starts the project's code. */
  requireIdle(): ShownRun {
    requireTrust();
    this.requireFree();
    return this.requireShown();
  }

  /** Resolves to nothing if the user stopped it before it had a result. */
  async perform<Result>(
    operation: Operation,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.requireFree();
    const controller = new AbortController();
    const working = this.stop().then(() => work(controller.signal));
    const running = { operation, controller, ended: working.catch(() => undefined) };
    this.setRunning(running);
    try {
      return await working;
    } catch (error) {
      if (controller.signal.aborted && error === controller.signal.reason) return undefined;
      throw error;
    } finally {
      if (this.running === running) this.setRunning(undefined);
    }
  }

  /** Resolves when the operation has ended. */
  async stop(cause?: Interruption): Promise<void> {
    this.running?.controller.abort(cause);
    await this.running?.ended;
  }

  /** Lets the editor cancel the operation that `work` starts, and no other. */
  async stoppableBy<Result>(
    token: vscode.CancellationToken,
    work: () => Promise<Result>,
  ): Promise<Result> {
    this.requireFree();
    const listener = token.onCancellationRequested(() => this.stop());
    try {
      return await work();
    } finally {
      listener.dispose();
    }
  }

  async ask(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    this.openQuestions++;
    this.changed.fire();
    try {
      return await this.panel.ask(prompt, signal);
    } finally {
      this.openQuestions--;
      this.changed.fire();
    }
  }

  record(event: RunEvent): void {
    this.panel.onEvent(event);
    this.recorded.fire(event);
    this.changed.fire();
  }

  report(progress: Progress): void {
    this.panel.onProgress(progress);
    if (progress.type === 'refreshed') this.changed.fire();
  }

  private setRunning(running: RunningOperation | undefined): void {
    this.running = running;
    this.panel.setOperation(this.operation);
    this.changed.fire();
  }
}
