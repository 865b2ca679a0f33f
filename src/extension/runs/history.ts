import * as vscode from 'vscode';
import * as z from 'zod';
import type { Host } from '../../core/domain/ports';
import type { RunListing } from '../../core/domain/session';
import { listRuns, openRun } from '../../core/session';
import { type Folder, openFolders } from '../folders';
import { Coalesced, Owner } from '../lifetime';
import { ACTIVE_AT_KEY, UNFINISHED_KEY } from '../names';
import { Problem, commandButton } from '../problems';
import type { Review } from '../review/review';
import type { CurrentRun } from './current-run';

type FolderRun = RunListing & { folder: Folder };

const SHOWN_KEY = 'shown';
const rememberedSchema = z.object({ folder: z.string(), runId: z.string(), live: z.boolean() });

/** Past runs, and the run that this window showed before it was reloaded. */
export class History extends Owner {
  private readonly remembering = this.own(new Coalesced(0, () => this.remember()));
  private remembered?: string;

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
    private readonly hostFor: (folder: Folder) => Host,
    private readonly memory: vscode.Memento,
  ) {
    super();
    this.own(currentRun.onDidChange(this.remembering.request));
    this.own(review.onDidChange(this.remembering.request));
    this.own(vscode.workspace.onDidChangeWorkspaceFolders(() => this.leaveClosedFolder()));
  }

  /** Newest first, of every folder. */
  async list(): Promise<FolderRun[]> {
    const folders = await openFolders();
    const listings = await Promise.all(folders.map((folder) => this.runsIn(folder)));
    return listings.flat().sort((a, b) => b.startedAt - a.startedAt);
  }

  async open(runId: string): Promise<void> {
    if (runId === this.currentRun.shown?.session.state.id) return;
    const run = (await this.list()).find(({ id }) => id === runId);
    if (!run) {
      throw new Problem(
        'That run is no longer stored.',
        commandButton('Show past runs', 'proofloop.showRuns'),
      );
    }
    this.currentRun.requireFree();
    await this.currentRun.stop();
    await this.show(run.folder, runId);
  }

  /** Resolves to whether the run was live when its window closed. */
  async restore(): Promise<boolean> {
    const last = rememberedSchema.safeParse(this.memory.get(SHOWN_KEY)).data;
    if (!last || !vscode.workspace.isTrusted) return false;
    const folders = await openFolders();
    const folder = folders.find(({ uri }) => uri.toString() === last.folder);
    if (!folder) return false;
    await this.show(folder, last.runId);
    return last.live;
  }

  private async runsIn(folder: Folder): Promise<FolderRun[]> {
    const runs = await listRuns(this.hostFor(folder), folder.root);
    const prefix = folder.label ? `${folder.label}: ` : '';
    return runs.map((run) => ({ ...run, folder, goal: prefix + run.goal }));
  }

  private async show(folder: Folder, runId: string): Promise<void> {
    const session = await openRun(this.hostFor(folder), { root: folder.root, runId });
    await session.refresh();
    if (!this.currentRun.isBusy) this.currentRun.show({ session, folder });
  }

  private async remember(): Promise<void> {
    const { shown, operation } = this.currentRun;
    const live = operation === 'run';
    const run = shown && {
      folder: shown.folder.uri.toString(),
      runId: shown.session.state.id,
      live,
    };
    const unfinished = live || this.review.files.length > 0;
    const signature = JSON.stringify([run, unfinished, operation]);
    if (signature === this.remembered) return;
    this.remembered = signature;
    await Promise.all([
      this.memory.update(SHOWN_KEY, run),
      this.memory.update(UNFINISHED_KEY, unfinished),
      operation && this.memory.update(ACTIVE_AT_KEY, Date.now()),
    ]);
  }

  private async leaveClosedFolder(): Promise<void> {
    const { shown } = this.currentRun;
    if (!shown || vscode.workspace.getWorkspaceFolder(shown.folder.uri)) return;
    await this.currentRun.stop();
    this.currentRun.show(undefined);
  }
}
