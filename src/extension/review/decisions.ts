import * as vscode from 'vscode';
import type { UndoResult } from '../../core/domain/session';
import { revertHunks } from '../../core/session';
import { requireTrust } from '../folders';
import { openDocument } from '../open-documents';
import { NEXT_CHANGE, Problem, commandButton } from '../problems';
import type { Buffers } from '../runs/buffers';
import type { CurrentRun } from '../runs/current-run';
import { replaceOnDisk } from './disk';
import type { FileReview } from './file-review';
import { isSameChange } from './marks';
import type { Mark } from './marks';
import type { Review } from './review';

/** Keep and Undo, for a hunk, for files, and for everything. */
export class Decisions {
  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
    private readonly buffers: Buffers,
  ) {}

  keepMark(document: vscode.TextDocument, seen: Mark): Promise<void> {
    return this.withMark(document, seen, async (file, mark) => {
      const left = file.hunks.filter((hunk) => !mark.sources.includes(hunk));
      await this.advance(
        file,
        left.length > 0 ? revertHunks(file.text ?? '', left) : file.text,
        left.length === 0,
      );
    });
  }

  undoMark(document: vscode.TextDocument, seen: Mark): Promise<void> {
    return this.withMark(document, seen, (file, mark) =>
      file.kind === 'edited' ? this.revert(file, [mark]) : this.undoWhole([file.path]),
    );
  }

  /** With no paths, every file. */
  keepFiles(paths?: string[]): Promise<void> {
    return this.review.inTurn(async () => {
      for (const file of this.among(paths)) await this.advance(file, file.text, true);
    });
  }

  /** What the user kept stays, unless nothing that they name is left to review. */
  undoFiles(paths?: string[]): Promise<void> {
    return this.review.inTurn(async () => {
      const { state } = this.currentRun.requireShown().session;
      const files = this.among(paths);
      if (files.length === 0) return this.undoWhole(paths);
      const isBegun = (file: FileReview): boolean =>
        file.kind === 'edited' &&
        (state.reviews.has(file.path) || openDocument(file.uri)?.isDirty === true);
      const untouched = files.filter((file) => !isBegun(file)).map(({ path }) => path);
      for (const file of files.filter(isBegun)) await this.revert(file);
      if (untouched.length > 0) await this.undoWhole(untouched);
    });
  }

  async redo(): Promise<void> {
    const { session } = this.currentRun.requireShown();
    if (!session.state.lastUndo) {
      throw new Problem(
        'No undone files are waiting to be redone. For a single change, use Undo in its editor.',
        NEXT_CHANGE,
      );
    }
    await this.throughSession(() => session.redo());
  }

  private among(paths: string[] | undefined): FileReview[] {
    return this.review.files.filter(({ path }) => paths?.includes(path) ?? true);
  }

  /**
   * A click can arrive after its lens is out of date. It then does nothing, rather than hit another
   * change.
   */
  private withMark(
    document: vscode.TextDocument,
    seen: Mark,
    work: (file: FileReview, mark: Mark) => Promise<void>,
  ): Promise<void> {
    return this.review.inTurn(async () => {
      const file = this.review.fileAt(document.uri);
      const mark = file
        ?.marksIn(document)
        .find((present) => present.newStart === seen.newStart && isSameChange(present, seen));
      if (file && mark) await work(file, mark);
    });
  }

  private advance({ path, encoding }: FileReview, baseline: string | null, done: boolean): Promise<void> {
    return this.currentRun.requireShown().session.advanceReview(path, { baseline, done, encoding });
  }

  /**
   * Takes back these marks, or all. A file with unsaved edits changes only in the editor, and stays
   * unsaved.
   */
  private async revert(file: FileReview, marks?: Mark[]): Promise<void> {
    const document = openDocument(file.uri);
    if (document?.isDirty) return revertInEditor(document, marks ?? file.marksIn(document));
    const text = revertHunks(
      file.text ?? '',
      marks?.flatMap(({ sources }) => sources) ?? file.hunks,
    );
    await replaceOnDisk(file, text);
    this.buffers.noteSave(file.uri);
    if (text === file.baseline) await this.advance(file, text, true);
    await this.currentRun.shown?.session.refresh();
  }

  private undoWhole(paths: string[] | undefined): Promise<void> {
    const { session } = this.currentRun.requireShown();
    return this.throughSession(() => session.undo(paths));
  }

  private async throughSession(work: () => Promise<UndoResult>): Promise<void> {
    requireTrust();
    const { folder } = this.currentRun.requireShown();
    const conflicts = (await this.currentRun.perform('undo', work))?.conflicts ?? [];
    const [first] = conflicts;
    if (first === undefined) return;
    throw new Problem(
      `You changed the same lines, so these were left as they are: ${conflicts.join(', ')}.`,
      commandButton('Open the file', 'vscode.open', folder.uriOf(first)),
    );
  }
}

async function revertInEditor(document: vscode.TextDocument, marks: Mark[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const { newStart, newLines, oldLines } of marks) {
    edit.replace(
      document.uri,
      document.validateRange(new vscode.Range(newStart - 1, 0, newStart - 1 + newLines.length, 0)),
      oldLines.join(''),
    );
  }
  await vscode.workspace.applyEdit(edit);
}
