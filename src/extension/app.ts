// Builds the extension's parts, on first use.
import * as vscode from 'vscode';
import { Interruption } from '../core/domain/errors';
import type { Host } from '../core/domain/ports';
import { keepTray } from './attachments/saved-tray';
import { Suggestions } from './attachments/suggestions';
import { CheckTool } from './check-tool';
import { type CommandParts, commandsOf, panelActionsOf } from './commands';
import { ContextKeys } from './context-keys';
import { Diagnostics } from './diagnostics/diagnostics';
import type { Folder } from './folders';
import { Owner } from './lifetime';
import { Log } from './log';
import { ModelChoice } from './models/choice';
import { Keys } from './models/keys';
import { Panel } from './panel';
import { adviceFor } from './problems';
import { ReviewCommands } from './review/commands';
import { Decisions } from './review/decisions';
import { Decorations } from './review/decorations';
import { Lenses } from './review/lenses';
import { RemovedLines } from './review/removed-lines';
import { Review } from './review/review';
import { Versions } from './review/versions';
import { WeakLines } from './review/weak-lines';
import { Background } from './runs/background';
import { Buffers } from './runs/buffers';
import { Freshness } from './runs/freshness';
import { History } from './runs/history';
import { createHost } from './runs/host';
import { LiveElsewhere } from './runs/live-elsewhere';
import { Runs } from './runs/runs';
import { Saves } from './runs/saves';
import { StandingDecisions } from './runs/standing';
import { CurrentRun } from './runs/current-run';
import { wantsSecondOpinion } from './settings';
import { StatusBar } from './status-bar';
import { exampleOffer, showExample } from './tasks/example';
import { Starter } from './tasks/starter';
import { TestingView } from './testing/testing-view';

const WINDOW_CLOSED = 'Its window was closed or reloaded. The changes are still in place.';

export class App extends Owner implements CommandParts {
  readonly assets: vscode.Uri;
  readonly keys: Keys;
  readonly log = this.own(new Log(() => this.keys.known()));
  readonly buffers = this.own(new Buffers());
  readonly models: ModelChoice;
  readonly panel: Panel;
  readonly currentRun: CurrentRun;
  readonly saves: Saves;
  readonly background: Background;
  readonly runs: Runs;
  readonly starter: Starter;
  readonly suggestions: Suggestions;
  readonly review: Review;
  readonly history: History;
  readonly standing: StandingDecisions;
  readonly versions: Versions;
  readonly decisions: Decisions;
  readonly reviewCommands: ReviewCommands;
  readonly testingView: TestingView;
  readonly checkTool: CheckTool;
  private readonly commands = commandsOf(this);

  constructor(
    readonly context: vscode.ExtensionContext,
    versionChanged: vscode.EventEmitter<vscode.Uri>,
  ) {
    super();
    const hostFor = (folder: Folder): Host => createHost(this, folder);
    this.assets = vscode.Uri.joinPath(context.extensionUri, 'dist');
    this.keys = new Keys(context.secrets);
    this.models = new ModelChoice(this.keys);
    this.panel = this.own(new Panel(this.assets, panelActionsOf(this)));
    const currentRun = this.own(new CurrentRun(this.panel));
    this.currentRun = currentRun;
    this.saves = this.own(new Saves(currentRun));
    this.background = new Background(currentRun);
    this.runs = new Runs({
      currentRun,
      background: this.background,
      panel: this.panel,
      models: this.models,
      hostFor,
      showError: this.showError,
    });
    this.starter = new Starter(currentRun, this.runs);
    this.suggestions = new Suggestions(hostFor);

    const freshness = this.own(new Freshness(currentRun, this.log));
    const review = this.own(new Review(currentRun, freshness.onDidTouchFiles, this.log));
    this.review = review;
    this.own(review.onDidChange(() => this.panel.setReview(review.saved)));
    const removed = this.own(new RemovedLines(review));
    this.history = this.own(new History(currentRun, review, hostFor, context.workspaceState));
    this.standing = new StandingDecisions(currentRun, hostFor);
    this.versions = this.own(new Versions(currentRun, review, versionChanged));
    this.decisions = new Decisions(currentRun, review);
    this.reviewCommands = new ReviewCommands({
      currentRun,
      review,
      decisions: this.decisions,
      removed,
      versions: this.versions,
    });

    this.testingView = this.own(new TestingView(currentRun, this.runs, this.showError));
    this.checkTool = new CheckTool(currentRun, this.runs);
    this.own(new Diagnostics(currentRun));
    this.own(new Decorations(review));
    this.own(new WeakLines(currentRun, vscode.Uri.joinPath(context.extensionUri, 'media')));
    this.own(new Lenses(currentRun, review, removed));
    this.own(new LiveElsewhere(currentRun, review, this.log));
    this.own(new StatusBar(currentRun));
    this.own(new ContextKeys(currentRun, review));
    this.own(
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('proofloop')) this.showSettings();
      }),
    );
  }

  readonly showError = (error: unknown): void => {
    this.log.error(error);
    const { message, buttons } = adviceFor(error);
    this.panel.showError(this.log.clean(message), buttons);
  };

  async execute(id: string, args: unknown[]): Promise<void> {
    try {
      const command = this.commands[id.replace('proofloop.', '')];
      // Arguments come from our own lenses, menus and quick fixes.
      await command?.(...(args as never[]));
    } catch (error) {
      this.showError(error);
    }
  }

  /** Picks up where the last window left off. */
  async restore(): Promise<void> {
    this.showSettings();
    const storage = this.context.storageUri?.fsPath;
    if (storage) await keepTray(this.panel.tray, storage, (error) => this.log.error(error));
    const wasLive = await this.history.restore().catch((error: unknown) => this.log.error(error));
    await this.review.update().catch((error: unknown) => this.log.error(error));
    if (wasLive) this.panel.reveal().catch(this.showError);
    else if (!this.currentRun.shown) showExample(this.panel).catch(this.showError);
  }

  /** Stops a live run, so that no test process outlives the window. */
  async shutDown(): Promise<void> {
    this.history.dispose();
    await this.currentRun.stop(new Interruption(WINDOW_CLOSED));
    this.dispose();
  }

  /** A setting that cannot be used is told when a run needs it. */
  private showSettings(): void {
    const show = async (): Promise<void> => {
      this.panel.setModel(await this.models.label().catch(() => undefined));
      this.panel.setWantsOpinion(wantsSecondOpinion());
      this.panel.setExample(await exampleOffer());
    };
    show().catch((error: unknown) => this.log.error(error));
  }
}

export async function startApp(
  context: vscode.ExtensionContext,
  versionChanged: vscode.EventEmitter<vscode.Uri>,
): Promise<App> {
  const app = new App(context, versionChanged);
  await app.restore();
  return app;
}
