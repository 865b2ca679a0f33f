// Builds the extension's parts, on first use.
import * as vscode from 'vscode';
import type { Host } from '../core/domain/ports';
import { commandsOf, panelActionsOf } from './commands';
import { ContextKeys } from './context-keys';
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
import { Buffers } from './runs/buffers';
import { Freshness } from './runs/freshness';
import { History } from './runs/history';
import { createHost } from './runs/host';
import { Runs } from './runs/runs';
import { Stage } from './runs/stage';
import { StatusBar } from './status-bar';
import { offerExample } from './tasks/example';
import { Starter } from './tasks/starter';

export class App extends Owner {
  readonly assets: vscode.Uri;
  readonly keys: Keys;
  readonly log = this.own(new Log(() => this.keys.known()));
  readonly buffers = this.own(new Buffers());
  readonly models: ModelChoice;
  readonly panel: Panel;
  readonly stage: Stage;
  readonly runs: Runs;
  readonly starter: Starter;
  readonly review: Review;
  readonly history: History;
  readonly versions: Versions;
  readonly decisions: Decisions;
  readonly reviewCommands: ReviewCommands;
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
    const stage = (this.stage = this.own(new Stage(this.panel)));
    this.runs = new Runs({
      stage,
      panel: this.panel,
      models: this.models,
      hostFor,
      showError: this.showError,
    });
    this.starter = new Starter(stage, this.runs);

    const freshness = this.own(new Freshness(stage, this.log));
    const review = (this.review = this.own(new Review(stage, freshness.onDidTouchFiles, this.log)));
    const removed = this.own(new RemovedLines(review));
    this.history = this.own(new History(stage, review, hostFor, context.workspaceState));
    this.versions = this.own(new Versions(stage, review, versionChanged));
    this.decisions = new Decisions(stage, review, this.buffers);
    this.reviewCommands = new ReviewCommands({
      stage,
      review,
      decisions: this.decisions,
      removed,
      versions: this.versions,
    });

    this.own(new Decorations(review));
    this.own(new Lenses(stage, review, removed));
    this.own(new StatusBar(stage));
    this.own(new ContextKeys(stage, review));
    this.own(
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('proofloop.model') && this.showModel(),
      ),
    );
  }

  readonly showError = (error: unknown): void => {
    this.log.error(error);
    const { message, steps } = adviceFor(error);
    this.panel.showError(this.log.clean(message), steps);
  };

  async execute(id: string, args: unknown[]): Promise<void> {
    try {
      // Arguments come from our own lenses, menus and quick fixes.
      await this.commands[id.replace('proofloop.', '')]?.(...(args as never[]));
    } catch (error) {
      this.showError(error);
    }
  }

  /** Picks up where the last window left off. */
  async restore(): Promise<void> {
    void this.showModel();
    const wasLive = await this.history.restore().catch((error: unknown) => this.log.error(error));
    await this.review.inTurn().catch((error: unknown) => this.log.error(error));
    if (wasLive) this.runs.offerResume().catch(this.showError);
    else if (!this.stage.shown) offerExample().catch(this.showError);
  }

  /** Stops a live run, so that no test process outlives the window. */
  async shutDown(): Promise<void> {
    this.history.dispose();
    await this.stage.stop();
    this.dispose();
  }

  private async showModel(): Promise<void> {
    this.panel.setModel(await this.models.label().catch(() => undefined));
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
