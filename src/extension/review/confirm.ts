import * as vscode from 'vscode';
import type { UndoResult } from '../../core/domain/review';
import { counted } from '../../core/util/wording';
import { hunkList, leftSentences } from './notices';

/** Lists what an undo would take, and resolves to whether the user wants it. */
export async function confirmUndo({ taken, left }: UndoResult): Promise<boolean> {
  const staying = leftSentences(left, 'Leaves');
  const detail = [hunkList(taken), ...staying, 'Redo brings them back.'].join('\n\n');
  // A dialog shows its detail as plain text.
  const answer = await vscode.window.showWarningMessage(
    `Undo ${counted(taken.length, 'change')}?`,
    { modal: true, detail },
    'Undo',
  );
  return answer !== undefined;
}
