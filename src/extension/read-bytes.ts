import { readFile, stat } from 'node:fs/promises';
import type * as vscode from 'vscode';
import { codeOf } from '../core/domain/errors';
import { LIMITS } from '../core/domain/limits';

/** `null`: there is no such file. `undefined`: it cannot be read, or is too large to review. */
export async function readBytes({ fsPath }: vscode.Uri): Promise<Buffer | null | undefined> {
  try {
    const facts = await stat(fsPath);
    return facts.isFile() && facts.size <= LIMITS.fileBytes ? await readFile(fsPath) : undefined;
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? null : undefined;
  }
}
