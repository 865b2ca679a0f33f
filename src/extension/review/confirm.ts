import * as vscode from 'vscode';
import type { GoBackResult, UndoResult } from '../../core/domain/review';
import { counted, printableName } from '../../core/util/wording';
import { oneLine } from '../wording';
import { hunkList, leftSentences } from './notices';

const LISTED_COMMANDS = 8;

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

export async function confirmGoingBack(preview: GoBackResult): Promise<boolean> {
  const { turn, taken, left, commands } = preview;
  const paragraphs = [
    ...(taken.length > 0 ? [`This takes back:\n${hunkList(taken)}`] : []),
    ...leftSentences(left, 'Leaves'),
    ...(commands.length > 0 ? [commandList(commands)] : []),
    'Redo reverses this, until the model takes another turn.',
  ];
  const answer = await vscode.window.showWarningMessage(
    `Go back to turn ${turn}?`,
    { modal: true, detail: paragraphs.join('\n\n') },
    'Go back',
  );
  return answer !== undefined;
}

function commandList(commands: string[]): string {
  const lines = commands.slice(0, LISTED_COMMANDS).map((text) => printableName(oneLine(text, 120)));
  if (commands.length > lines.length) lines.push(`and ${commands.length - lines.length} more`);
  return ['What these commands did outside the files is not taken back:', ...lines].join('\n');
}
