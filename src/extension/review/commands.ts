import * as vscode from 'vscode';
import { exists } from '../exists';
import { NEXT_CHANGE, Problem, SHOW_PANEL, commandButton } from '../problems';
import type { CurrentRun } from '../runs/current-run';
import type { Decisions } from './decisions';
import type { Mark } from './marks';
import { goToChange, markAtCursor, showLine, startsIn } from './navigation';
import type { RemovedLines } from './removed-lines';
import type { Review } from './review';
import { fileUriOf } from './version-uris';
import type { Versions } from './versions';

export interface ReviewParts {
  currentRun: CurrentRun;
  review: Review;
  decisions: Decisions;
  removed: RemovedLines;
  versions: Versions;
}

type HunkWork = (document: vscode.TextDocument, mark: Mark) => Promise<void> | void;

/** What lenses, keys and the editor's title bar ask of the review. */
export class ReviewCommands {
  constructor(private readonly parts: ReviewParts) {}

  async go(direction: 'next' | 'previous'): Promise<void> {
    const { review } = this.parts;
    // A key can be quicker than the review of a change that has just been made.
    await review.inTurn();
    if (await goToChange(review, direction)) return;
    if (review.files.length > 0) await SHOW_PANEL.run();
    else vscode.window.setStatusBarMessage('$(check) Nothing is left to review.', 5000);
  }

  keepHunk(document?: vscode.TextDocument, mark?: Mark): Promise<void> {
    return this.onHunk(
      document,
      mark,
      (...at) => this.parts.decisions.keepMark(...at),
      () => this.go('next'),
    );
  }

  undoHunk(document?: vscode.TextDocument, mark?: Mark): Promise<void> {
    return this.onHunk(
      document,
      mark,
      (...at) => this.parts.decisions.undoMark(...at),
      () => this.go('next'),
    );
  }

  toggleRemovedLines(document?: vscode.TextDocument, mark?: Mark): Promise<void> {
    return this.onHunk(document, mark, (...at) => this.parts.removed.toggle(...at));
  }

  /** The path of the file that a title-bar button, or else the active editor, is about. */
  pathAt(uri = vscode.window.activeTextEditor?.document.uri): string {
    const path = uri && this.parts.currentRun.requireShown().folder.pathOf(fileUriOf(uri));
    if (path === undefined || !this.parts.review.files.some((file) => file.path === path)) {
      throw new Problem('This file has no changes to review.', NEXT_CHANGE);
    }
    return path;
  }

  /** At `line`, from 1, or else at the file's first change. */
  async openFile(path: string, line?: number): Promise<void> {
    const uri = this.parts.currentRun.requireShown().folder.uriOf(path);
    const file = this.parts.review.files.find((candidate) => candidate.path === path);
    const start = line === undefined ? file && (await startsIn(file))[0] : line - 1;
    if (file?.kind !== 'deleted' && !(await exists(uri))) {
      throw new Problem(
        `${path} does not exist now.`,
        commandButton('Find a file', 'workbench.action.quickOpen'),
      );
    }
    if (start === undefined) await vscode.commands.executeCommand('vscode.open', uri);
    else await showLine(file?.uri ?? uri, start);
  }

  openDiff(path: string): Promise<void> {
    return this.parts.versions.openDiff(this.parts.currentRun.requireShown().folder.uriOf(path));
  }

  /**
   * A lens names its change. A key means the one at the cursor, and away from any, only goes to the
   * next.
   */
  private async onHunk(
    document: vscode.TextDocument | undefined,
    mark: Mark | undefined,
    work: HunkWork,
    afterKey?: () => Promise<void>,
  ): Promise<void> {
    if (document && mark) return work(document, mark);
    const editor = vscode.window.activeTextEditor;
    const atCursor = editor && markAtCursor(this.parts.review, editor);
    if (!editor || !atCursor) return this.go('next');
    await work(editor.document, atCursor);
    await afterKey?.();
  }
}
