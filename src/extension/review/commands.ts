import * as vscode from 'vscode';
import { Queue } from '../../core/util/concurrency';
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

/** What lenses, keys and the editor's title bar ask of the review. */
export class ReviewCommands {
  /** Each key acts where the last one left the cursor. */
  private readonly keys = new Queue();

  constructor(private readonly parts: ReviewParts) {}

  async go(direction: 'next' | 'previous'): Promise<void> {
    const { review } = this.parts;
    // A key can be quicker than the review of a change that has just been made.
    await review.update();
    if (await goToChange(review, direction)) return;
    if (review.files.length > 0) await SHOW_PANEL.run();
    else vscode.window.setStatusBarMessage('$(check) Nothing is left to review.', 5000);
  }

  keepHunk(mark?: Mark): Promise<void> {
    return this.decide(mark, (chosen) => this.parts.decisions.keepMark(chosen));
  }

  undoHunk(mark?: Mark): Promise<void> {
    return this.decide(mark, (chosen) => this.parts.decisions.undoMark(chosen));
  }

  async toggleRemovedLines(clicked?: Mark): Promise<void> {
    const mark = clicked ?? (await markAtCursor(this.parts.review));
    if (mark) this.parts.removed.toggle(mark);
    else await this.go('next');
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

  /** A lens names its change. A key means the one at the cursor, if any, and goes to the next. */
  private decide(clicked: Mark | undefined, work: (mark: Mark) => Promise<void>): Promise<void> {
    if (clicked) return work(clicked);
    return this.keys.run(async () => {
      const mark = await markAtCursor(this.parts.review);
      if (mark) await work(mark);
      await this.go('next');
    });
  }
}
