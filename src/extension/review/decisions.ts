import * as vscode from 'vscode';
import type { FileSelection, TakenHunk, UndoRequest, UndoResult } from '../../core/domain/review';
import { Queue } from '../../core/util/concurrency';
import { listed } from '../../core/util/wording';
import { requireTrust } from '../folders';
import { notify } from '../notify';
import { Problem, SHOW_PANEL, STOP } from '../problems';
import { unsavedFiles } from '../runs/buffers';
import type { CurrentRun, ShownRun } from '../runs/current-run';
import { withoutIcons } from '../wording';
import { confirmGoingBack, confirmUndo } from './confirm';
import type { Mark } from './marks';
import { goingBackNotice, needsConsent, redoNotice, undoNotice } from './notices';
import { redoSteps } from './redo-steps';
import type { Review } from './review';

const NOTICE_MS = 8000;

const selectionOf = ({ path, id }: Mark): FileSelection[] => [{ path, hunks: [id] }];
const wholeFiles = (paths?: string[]): FileSelection[] | undefined =>
  paths?.map((path) => ({ path }));

/** Sends Keep, Undo and Redo to the core in the order of the clicks, and says what came of them. */
export class Decisions {
  private readonly queue = new Queue();
  private readonly unserved = new Set<string>();

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
  ) {}

  keepMark(mark: Mark): Promise<void> {
    return this.keep(selectionOf(mark));
  }

  /** With no paths, every file. */
  keepFiles(paths?: string[]): Promise<void> {
    return this.keep(wholeFiles(paths));
  }

  /** The lens has said whose the hunk is, so nothing is asked. */
  undoMark(mark: Mark): Promise<void> {
    const files = selectionOf(mark);
    return this.serveOnce(['undo', files], (shown) => this.undo(shown, { files }));
  }

  /** What the user kept is offered only when nothing in these files is left to review. */
  undoFiles(paths?: string[]): Promise<void> {
    return this.serveOnce(['undo', paths], async (shown) => {
      this.requireWritable('undone');
      await this.review.reload();
      const marked = this.review.files.filter(({ path }) => paths?.includes(path) ?? true);
      const request = { files: wholeFiles(paths), includeKept: marked.length === 0 };
      const marks = marked.flatMap((file) => file.marks);
      const preview = withUnsaved(await shown.session.previewUndo(request), marks);
      if (preview.taken.some(needsConsent) && !(await confirmUndo(preview))) return;
      await this.undo(shown, request);
    });
  }

  /** Asks first only if something stays that the user would expect to go, or the other way round. */
  goBack(turn: number): Promise<void> {
    return this.serveOnce(['go-back', turn], async (shown) => {
      this.requireWritable('undone');
      const preview = await shown.session.previewGoBack(turn);
      const { taken, left, commands } = preview;
      const isPlain = !taken.some(needsConsent) && left.length === 0 && commands.length === 0;
      if (!isPlain && !(await confirmGoingBack(preview))) return;
      await restore(shown, () => shown.session.goBack(turn), goingBackNotice);
    });
  }

  redo(): Promise<void> {
    return this.serve(async (shown) => {
      this.requireWritable('redone');
      if (redoSteps(shown.session.state) === 0) {
        throw new Problem('Nothing of this run is waiting to be redone.');
      }
      await restore(shown, () => shown.session.redo(), redoNotice);
    });
  }

  private keep(files: FileSelection[] | undefined): Promise<void> {
    return this.serve(({ session }) => session.keep({ files }));
  }

  private async undo(shown: ShownRun, request: UndoRequest): Promise<void> {
    this.requireWritable('undone');
    await restore(shown, () => shown.session.undo(request), undoNotice);
  }

  private requireWritable(outcome: 'undone' | 'redone'): void {
    requireTrust();
    if (!this.currentRun.isBusy) return;
    throw new Problem(
      `Nothing was ${outcome}, because proofloop is still working. Wait for it, or stop it first.`,
      SHOW_PANEL,
      STOP,
    );
  }

  /** A click is about the run that was on show when it was made. */
  private async serve(work: (shown: ShownRun) => Promise<unknown>): Promise<void> {
    const shown = this.currentRun.requireShown();
    await this.queue.run(() => work(shown).finally(() => this.review.reload()));
  }

  /** The second half of a double click finds the same request still waiting, and is dropped. */
  private async serveOnce(
    request: unknown,
    work: (shown: ShownRun) => Promise<unknown>,
  ): Promise<void> {
    const key = JSON.stringify(request);
    if (this.unserved.has(key)) return;
    this.unserved.add(key);
    await this.serve(work).finally(() => this.unserved.delete(key));
  }
}

/** A preview is of the saved files, and a buffer can hold hunks that have come back since. */
function withUnsaved(preview: UndoResult, marks: Mark[]): UndoResult {
  const isForeseen = (mark: Mark): boolean =>
    preview.conflicts.includes(mark.path) ||
    preview.taken.some(({ path, id }) => path === mark.path && id === mark.id);
  const further = marks
    .filter((mark) => !mark.conflict && !isForeseen(mark))
    .map(({ path, id, newStart, owner }): TakenHunk => ({
      path,
      id,
      line: newStart,
      owner,
      kept: false,
    }));
  return { ...preview, taken: [...preview.taken, ...further] };
}

/** What went as asked gets a line in the status bar, and all else a notification. */
async function restore(
  { folder }: ShownRun,
  work: () => Promise<UndoResult>,
  describe: (result: UndoResult) => string,
): Promise<void> {
  const unsavedBefore = unsavedFiles(folder);
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Restoring files' },
    work,
  );
  const unsavedNow = unsavedFiles(folder);
  const saved = unsavedBefore.filter((path) => !unsavedNow.includes(path));
  const saving = saved.length > 0 ? `Saved your edits in ${listed(saved)} first. ` : '';
  const notice = saving + describe(result);

  const didNothing = result.restored.length === 0 && result.turn === undefined;
  if (result.left.length > 0 || didNothing) void notify('warning', notice);
  else vscode.window.setStatusBarMessage(withoutIcons(notice), NOTICE_MS);
}
