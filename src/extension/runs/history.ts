import * as vscode from 'vscode';
import * as z from 'zod';
import type { Host } from '../../core/domain/ports';
import type { RunListing } from '../../core/domain/session';
import { listRuns, openRun } from '../../core/session';
import { Folder } from '../folders';
import { Coalesced, Owner } from '../lifetime';
import { UNFINISHED_KEY } from '../names';
import { Problem, step } from '../problems';
import type { Review } from '../review/review';
import type { Stage } from './stage';

const SHOWN_KEY = 'shown';
const rememberedSchema = z.object({ folder: z.string(), runId: z.string(), live: z.boolean() });

const openFolders = (): Promise<Folder[]> =>
  Promise.all(
    (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map((folder) => Folder.of(folder)),
  );

/** Past runs, and the run that this window showed before it was reloaded. */
export class History extends Owner {
  private readonly remembering = this.own(new Coalesced(0, () => this.remember()));
  private remembered?: string;

  constructor(
    private readonly stage: Stage,
    private readonly review: Review,
    private readonly hostFor: (folder: Folder) => Host,
    private readonly memory: vscode.Memento,
  ) {
    super();
    this.own(stage.onDidChange(this.remembering.request));
    this.own(review.onDidChange(this.remembering.request));
    this.own(vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => this.leave(removed)));
  }

  /** Newest first, of every folder. */
  async list(): Promise<(RunListing & { folder: Folder })[]> {
    const listings = await Promise.all(
      (await openFolders()).map(async (folder) =>
        (await listRuns(this.hostFor(folder), folder.root)).map((run) => ({
          ...run,
          folder,
          goal: folder.label ? `${folder.label}: ${run.goal}` : run.goal,
        })),
      ),
    );
    return listings.flat().sort((a, b) => b.startedAt - a.startedAt);
  }

  async open(runId: string): Promise<void> {
    if (runId === this.stage.shown?.session.state.id) return;
    const run = (await this.list()).find(({ id }) => id === runId);
    if (!run)
      throw new Problem(
        'That run is no longer stored.',
        step('Show past runs', 'proofloop.showRuns'),
      );
    this.stage.requireFree();
    await this.stage.stop();
    await this.show(run.folder, runId);
  }

  /** Resolves to whether the run was live when its window closed. */
  async restore(): Promise<boolean> {
    const last = rememberedSchema.safeParse(this.memory.get(SHOWN_KEY)).data;
    const folder = last && (await openFolders()).find(({ uri }) => uri.toString() === last.folder);
    if (!last || !folder || !vscode.workspace.isTrusted) return false;
    await this.show(folder, last.runId);
    return last.live;
  }

  private async show(folder: Folder, runId: string): Promise<void> {
    const session = await openRun(this.hostFor(folder), { root: folder.root, runId });
    await session.refresh();
    if (!this.stage.isBusy) this.stage.show({ session, folder });
  }

  private async remember(): Promise<void> {
    const { shown, operation } = this.stage;
    const live = operation === 'run';
    const run = shown && {
      folder: shown.folder.uri.toString(),
      runId: shown.session.state.id,
      live,
    };
    const unfinished = live || this.review.files.length > 0;
    const signature = JSON.stringify([run, unfinished]);
    if (signature === this.remembered) return;
    this.remembered = signature;
    await Promise.all([
      this.memory.update(SHOWN_KEY, run),
      this.memory.update(UNFINISHED_KEY, unfinished),
    ]);
  }

  private async leave(removed: readonly vscode.WorkspaceFolder[]): Promise<void> {
    if (!removed.some(({ uri }) => uri.toString() === this.stage.shown?.folder.uri.toString()))
      return;
    await this.stage.stop();
    this.stage.show(undefined);
  }
}
