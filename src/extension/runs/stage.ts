import * as vscode from 'vscode';
import type { RunEvent } from '../../core/domain/events';
import type { Progress } from '../../core/domain/ports';
import type { Answer, Prompt } from '../../core/domain/prompts';
import type { Session } from '../../core/domain/session';
import type { Folder } from '../folders';
import { Owner } from '../lifetime';
import type { Operation, Panel } from '../panel';
import { FIX_TASK, Problem, SHOW_PANEL, step } from '../problems';

export interface Shown {
  session: Session;
  folder: Folder;
}

interface Performance {
  operation: Operation;
  controller: AbortController;
  ended: Promise<unknown>;
}

/** The one run that this window shows, and the one operation that is under way. Every view follows it. */
export class Stage extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly recorded = this.own(new vscode.EventEmitter<RunEvent>());
  private current?: Performance;
  private onShow?: Shown;
  private questions = 0;

  readonly onDidChange = this.changed.event;
  readonly onDidRecord = this.recorded.event;

  constructor(private readonly panel: Panel) {
    super();
  }

  get shown(): Shown | undefined {
    return this.onShow;
  }

  get operation(): Operation | undefined {
    return this.current?.operation;
  }

  /** Labelling does not count, since it gives way. */
  get isBusy(): boolean {
    return this.operation !== undefined && this.operation !== 'explain';
  }

  get isAsking(): boolean {
    return this.questions > 0;
  }

  show(shown: Shown | undefined): void {
    this.onShow = shown;
    this.panel.show(shown?.session, shown?.folder.label);
    this.changed.fire();
  }

  requireShown(): Shown {
    if (!this.shown)
      throw new Problem(
        'There is no run here yet.',
        FIX_TASK,
        step('Verify changes', 'proofloop.verify'),
      );
    return this.shown;
  }

  requireFree(): void {
    if (this.isBusy)
      throw new Problem(
        'proofloop is still working. Wait for it, or stop it first.',
        SHOW_PANEL,
        step('Stop', 'proofloop.stop'),
      );
  }

  /** Resolves to nothing if the user stopped it before it had a result. */
  async perform<Result>(
    operation: Operation,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.requireFree();
    const controller = new AbortController();
    const working = this.stop().then(() => work(controller.signal));
    const performance = { operation, controller, ended: working.catch(() => undefined) };
    this.setCurrent(performance);
    try {
      return await working;
    } catch (error) {
      if (controller.signal.aborted && error === controller.signal.reason) return undefined;
      throw error;
    } finally {
      if (this.current === performance) this.setCurrent(undefined);
    }
  }

  /** Resolves when the operation has ended. */
  async stop(): Promise<void> {
    this.current?.controller.abort();
    await this.current?.ended;
  }

  async ask(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    this.questions++;
    this.changed.fire();
    try {
      return await this.panel.ask(prompt, signal);
    } finally {
      this.questions--;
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

  private setCurrent(performance: Performance | undefined): void {
    this.current = performance;
    this.panel.setOperation(this.operation);
    this.changed.fire();
  }
}
