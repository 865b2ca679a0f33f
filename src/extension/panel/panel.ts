import * as vscode from 'vscode';
import type { Progress, UserPort } from '../../core/domain/ports';
import type { RunEvent } from '../../core/domain/events';
import type { Answer, Prompt } from '../../core/domain/prompts';
import type { Session } from '../../core/domain/session';
import type { NextStep, Operation, PanelActions } from './actions';

const VIEW_ID = 'proofloop.panel';

/** The side-bar view. It registers itself; until its page exists, it speaks through notifications. */
export class Panel implements UserPort, vscode.Disposable {
  private readonly registration = vscode.window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView: (view) => void (this.view = view) });
  private view?: vscode.WebviewView;
  private session?: Session;
  private facts: Record<string, unknown> = {};

  /** `assets` is the folder that holds webview.js. */
  constructor(readonly assets: vscode.Uri, readonly actions: PanelActions) {}

  /** Puts a session on show, or none. `folder` names its folder where the workspace has several. */
  show(session: Session | undefined, folder?: string): void {
    this.session = session;
    this.note({ folder });
  }

  setOperation(operation: Operation | undefined): void {
    this.note({ operation });
  }

  setModel(name: string | undefined): void {
    this.note({ name });
  }

  onEvent(event: RunEvent): void {
    this.note({ event: event.type });
  }

  onProgress(progress: Progress): void {
    this.note({ progress: progress.type });
  }

  async ask(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    for (;;) {
      signal.throwIfAborted();
      const choice = await vscode.window.showQuickPick(prompt.choices, { title: prompt.title });
      if (choice) return { choice: choice.id };
    }
  }

  showError(message: string, steps: NextStep[] = []): void {
    void vscode.window.showErrorMessage(message, ...steps.map(({ label }) => label)).then((label) => steps.find((step) => step.label === label)?.run());
  }

  /** Makes the panel visible, and leaves the focus where it is unless told otherwise. */
  async reveal({ focus = false } = {}): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: !focus });
  }

  /** For the view's title bar: past runs, or the box for a new task. */
  async open(page: 'history' | 'new-task'): Promise<void> {
    this.note({ page });
    await this.reveal({ focus: true });
  }

  dispose(): void {
    this.registration.dispose();
  }

  private note(facts: Record<string, unknown>): void {
    this.facts = { ...this.facts, ...facts };
    if (this.view) this.view.description = this.session?.result().headline;
  }
}
