import * as vscode from 'vscode';
import { counted } from '../../core/util/wording';
import { Coalesced, Owner } from '../lifetime';
import { VERSION_SCHEME } from '../names';
import type { CurrentRun } from '../runs/current-run';
import { lensTitle } from '../wording';
import type { FileReview } from './file-review';
import { labelsFor } from './labels';
import type { Label } from './labels';
import { extentOf } from './marks';
import type { Mark } from './marks';
import type { RemovedLines } from './removed-lines';
import type { Review } from './review';

const TITLES = {
  edited: { keep: 'Keep', undo: 'Undo' },
  created: { keep: 'Keep new file', undo: 'Undo' },
  deleted: { keep: 'Keep deletion', undo: 'Restore file' },
};

const lensAt = (line: number, command: vscode.Command): vscode.CodeLens =>
  new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command);

/** Keep, Undo and what the proof says, above each change. */
export class Lenses extends Owner implements vscode.CodeLensProvider {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private labelsShown = '';

  readonly onDidChangeCodeLenses = this.changed.event;

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
    private readonly removed: RemovedLines,
  ) {
    super();
    this.own(
      vscode.languages.registerCodeLensProvider(
        [{ scheme: 'file' }, { scheme: VERSION_SCHEME }],
        this,
      ),
    );
    this.own(review.onDidChange(() => this.changed.fire()));
    this.own(removed.onDidChange(() => this.changed.fire()));
    this.own(
      currentRun.onDidChange(this.own(new Coalesced(100, () => this.followLabels())).request),
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const { shown } = this.currentRun;
    const file = this.review.fileAt(document.uri);
    const marks = file?.marksIn(document) ?? [];
    const isUnderReview = (label: Label): boolean =>
      marks
        .map((mark) => extentOf(mark, document.lineCount))
        .some(({ first, last }) => first <= label.last && label.first <= last);
    // Changes that were only verified have no review, and show all their labels.
    const labels = labelsFor(shown, document).filter(
      (label) => shown?.session.state.mode === 'check' || isUnderReview(label),
    );
    return [
      ...marks.flatMap((mark) => (file ? this.controls(document, file.kind, mark) : [])),
      ...labels.map(({ first, title, tooltip }) =>
        lensAt(Math.min(first, document.lineCount - 1), {
          title,
          tooltip,
          command: 'proofloop.showPanel',
        }),
      ),
    ];
  }

  private controls(
    document: vscode.TextDocument,
    kind: FileReview['kind'],
    mark: Mark,
  ): vscode.CodeLens[] {
    if (kind === 'opaque') return [];
    const { first } = extentOf(mark, document.lineCount);
    const control = (title: string, command: string): vscode.CodeLens =>
      lensAt(first, { title, command: `proofloop.${command}`, arguments: [document, mark] });
    const decide = [
      control(lensTitle('check', TITLES[kind].keep), 'keepHunk'),
      control(lensTitle('discard', TITLES[kind].undo), 'undoHunk'),
    ];
    if (mark.oldLines.length === 0) return decide;
    return [
      ...decide,
      control(
        `${this.removed.areShown(document.uri, mark) ? 'Hide' : 'Show'} ${counted(mark.oldLines.length, 'removed line')}`,
        'toggleRemovedLines',
      ),
    ];
  }

  /**
   * Asking for new lenses makes every provider of every editor work, so it is done only when a
   * label differs.
   */
  private followLabels(): void {
    const labels = JSON.stringify(
      vscode.window.visibleTextEditors.map(({ document }) =>
        labelsFor(this.currentRun.shown, document),
      ),
    );
    if (labels !== this.labelsShown) this.changed.fire();
    this.labelsShown = labels;
  }
}
