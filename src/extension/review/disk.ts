import { readFile, stat, writeFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { LIMITS } from '../../core/domain/limits';
import { decodeText, encodeLike } from '../../core/session';
import { Problem, commandButton } from '../problems';
import type { FileReview } from './file-review';

/** Null if there is no such file, or it is not text of a size that can be reviewed. */
export async function readText({ fsPath }: vscode.Uri, encoding: string | undefined): Promise<string | null> {
  const facts = await stat(fsPath).catch(() => undefined);
  const bytes =
    facts?.isFile() && facts.size <= LIMITS.fileBytes
      ? await readFile(fsPath).catch(() => undefined)
      : undefined;
  return (bytes && decodeText(bytes, encoding)) ?? null;
}

/** Writes past the editor, whose save would run formatters and even out line ends. */
export async function replaceOnDisk(
  { fileUri: uri, text: expected, encoding }: FileReview, text: string,
): Promise<void> {
  const bytes = await readFile(uri.fsPath);
  if (decodeText(bytes, encoding) !== expected) {
    throw new Problem(
      `${vscode.workspace.asRelativePath(uri)} has just changed, so nothing was undone. Look at it again.`,
      commandButton('Open the file', 'vscode.open', uri),
    );
  }
  await writeFile(uri.fsPath, encodeLike(bytes, text, encoding));
}
