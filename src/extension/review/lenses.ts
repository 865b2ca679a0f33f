import * as vscode from 'vscode';
import { counted } from '../../core/util/wording';
import { Coalesced, Owner } from '../lifetime';
import { VERSION_SCHEME } from '../names';
import type { CurrentRun } from '../runs/current-run';
import { lensTitle } from '../wording';
import type { MarkedFile } from './marked-file';
import { labelsFor } from './labels';
import type { Label } from './labels';
import { extentOf } from './marks';
import type { Mark } from './marks';
import type { RemovedLines } from './removed-lines';
import type { Review } from './review';

const HUNK_TITLES = { keep: 'Keep', undo: 'Undo' };
const WHOLE_FILE_TITLES = {
  edited: { keep: 'Keep file mode', undo: 'Undo' },
  created: { keep: 'Keep new file', undo: 'Undo' },
  deleted: { keep: 'Keep deletion', undo: 'Restore file' },
  opaque: { keep: 'Keep file', undo: 'Undo' },
};
const UNKNOWN_OWNER = {
  title: lensTitle('question', 'Owner unknown'),
  tooltip: 'This appeared while a test or a command ran. It may be your own change.',
  command: 'proofloop.showPanel',
};
const CONFLICT = {
  title: lensTitle('edit', 'Edited by you'),
  tooltip: 'An undo would take your edit with it. Click to compare with the old lines.',
  command: 'proofloop.openDiff',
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

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    await this.review.update();
    const { shown } = this.currentRun;
    const file = this.review.fileAt(document.uri);
    const marks = file?.marks ?? [];
    const isUnderReview = (label: Label): boolean =>
      marks
        .map((mark) => extentOf(mark, document.lineCount))
        .some(({ first, last }) => first <= label.last && label.first <= last);
    // Changes that were only verified have no review, and show all their labels.
    const labels = labelsFor(shown, document).filter(
      (label) => shown?.session.state.mode === 'check' || isUnderReview(label),
    );
    return [
      ...marks.flatMap((mark) => (file ? this.controls(document, file, mark) : [])),
      ...labels.map(({ first, title, tooltip }) =>
        lensAt(Math.min(first, document.lineCount - 1), {
          title,
          tooltip,
          command: 'proofloop.showPanel',
        }),
      ),
    ];
  }

  private controls(document: vscode.TextDocument, file: MarkedFile, mark: Mark): vscode.CodeLens[] {
    const control = (title: string, command: string): vscode.Command => ({
      title,
      command: `proofloop.${command}`,
      arguments: [mark],
    });
    const titles = mark.whole ? WHOLE_FILE_TITLES[file.kind] : HUNK_TITLES;
    const commands = [control(lensTitle('check', titles.keep), 'keepHunk')];
    if (mark.conflict) commands.push(CONFLICT);
    else commands.push(control(lensTitle('discard', titles.undo), 'undoHunk'));
    if (mark.oldLines.length > 0) {
      const verb = this.removed.areShown(mark) ? 'Hide' : 'Show';
      const lines = counted(mark.oldLines.length, 'removed line');
      commands.push(control(`${verb} ${lines}`, 'toggleRemovedLines'));
    }
    if (mark.owner === 'unknown') commands.push(UNKNOWN_OWNER);
    const { first } = extentOf(mark, document.lineCount);
    return commands.map((command) => lensAt(first, command));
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
