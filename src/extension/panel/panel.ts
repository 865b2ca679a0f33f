import * as vscode from 'vscode';
import { messageOf } from '../../core/domain/errors';
import type { RunEvent } from '../../core/domain/events';
import type { Progress, UserPort } from '../../core/domain/ports';
import type { Answer, Prompt } from '../../core/domain/prompts';
import type { FileUnderReview } from '../../core/domain/review';
import type { Session } from '../../core/domain/session';
import type { HostMessage, PageName, Parts, TextSource } from '../../protocol';
import type { Tray } from '../attachments/tray';
import { notify } from '../notify';
import type { ErrorButton, Operation, PanelActions } from './actions';
import { Announcement } from './announcement';
import { wholeText } from './details';
import { Documents } from './documents';
import { receive } from './intents';
import { pageHtml } from './page';
import { Presenter } from './presenter';

const VIEW_ID = 'proofloop.panel';

/**
 * The side-bar view. While it is hidden, it speaks through notifications. Register it with
 * `retainContextWhenHidden`.
 */
export class Panel implements UserPort, vscode.WebviewViewProvider, vscode.Disposable {
  private readonly presenter = new Presenter((update) => this.post(update));
  private readonly documents = new Documents();
  private readonly becameVisible = new vscode.EventEmitter<void>();
  private view?: vscode.WebviewView;
  private pageIsReady = false;
  /** Where the user asked to go before there was a page to take them there. */
  private undelivered: HostMessage[] = [];

  /** `assets` is the folder that holds webview.js. */
  constructor(
    private readonly assets: vscode.Uri,
    private readonly actions: PanelActions,
  ) {}

  get tray(): Tray {
    return this.presenter.tray;
  }

  /** Puts a session on show, or none. `folder` names its folder where the workspace has several. */
  show(session: Session | undefined, folder?: string): void {
    this.presenter.show(session, folder);
  }

  setOperation(operation: Operation | undefined): void {
    this.presenter.setOperation(operation ?? null);
  }

  setModel(name: string | undefined): void {
    this.presenter.setModel(name ?? null);
  }

  setExample(example: Parts['example']): void {
    this.presenter.setExample(example);
  }

  setWantsOpinion(wantsOpinion: boolean): void {
    this.presenter.setWantsOpinion(wantsOpinion);
  }

  setReview(files: readonly FileUnderReview[]): void {
    this.presenter.setReview(files);
  }

  onEvent(event: RunEvent): void {
    this.presenter.onEvent(event);
  }

  onProgress(progress: Progress): void {
    this.presenter.onProgress(progress);
  }

  async ask(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    const answer = this.presenter.cards.ask(prompt, signal);
    const announcement = new Announcement(prompt, () => this.view?.visible === true);
    const onShown = this.becameVisible.event(() => announcement.dispose());
    this.updateBadge();
    try {
      return await answer;
    } finally {
      onShown.dispose();
      announcement.dispose();
      this.updateBadge();
    }
  }

  showError(message: string, buttons: ErrorButton[] = []): void {
    if (!this.view?.visible) return this.notifyOfError(message, buttons);
    const usefulHere = buttons.filter(({ toPanel }) => !toPanel);
    this.presenter.addError(message, usefulHere);
  }

  /** Makes the panel visible, and leaves the focus where it is unless told otherwise. */
  async reveal({ focus = false } = {}): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: !focus });
    if (focus) this.deliver({ type: 'focus' });
  }

  /** For the view's title bar: one of its pages. */
  async open(page: PageName): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    this.deliver({ type: 'navigate', page });
  }

  /** Opens a text of the run on show in a read-only editor. */
  async showText(source: TextSource): Promise<void> {
    await this.documents.show(await wholeText(this.presenter, source));
  }

  dispose(): void {
    this.presenter.feed.disconnect();
    this.documents.dispose();
    this.becameVisible.dispose();
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view;
    const { presenter, actions } = this;
    this.view = view;
    this.pageIsReady = false;
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message) =>
        receive(message, {
          presenter,
          actions,
          post: (reply) => this.post(reply),
          showText: (text) => this.documents.show(text),
          onReady: () => this.onPageReady(),
        }),
      ),
      view.onDidChangeVisibility(() => {
        if (view.visible) this.becameVisible.fire();
        if (view.visible && this.pageIsReady) presenter.feed.connect();
        else presenter.feed.disconnect();
      }),
      view.onDidDispose(() => {
        listeners.dispose();
        if (this.view !== view) return;
        presenter.feed.disconnect();
        this.view = undefined;
        this.pageIsReady = false;
      }),
    );
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    webview.html = pageHtml(webview.cspSource, (asset) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.assets, asset)).toString(),
    );
    this.updateBadge();
    this.becameVisible.fire();
  }

  private onPageReady(): void {
    this.pageIsReady = true;
    this.presenter.feed.connect();
    for (const message of this.undelivered.splice(0)) this.post(message);
  }

  private deliver(message: HostMessage): void {
    this.presenter.feed.flush();
    if (this.pageIsReady) this.post(message);
    else this.undelivered.push(message);
  }

  private post(message: HostMessage): void {
    void this.view?.webview.postMessage(message);
  }

  private updateBadge(): void {
    if (!this.view) return;
    const { count } = this.presenter.cards;
    this.view.badge = { value: count, tooltip: count > 0 ? 'Waiting for your answer' : '' };
  }

  private notifyOfError(message: string, buttons: ErrorButton[]): void {
    notify('error', message, ...buttons.map(({ label }) => label))
      .then((label) => buttons.find((button) => button.label === label)?.run())
      .catch((error: unknown) => this.showError(messageOf(error)));
  }
}
