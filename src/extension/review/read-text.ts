import type * as vscode from 'vscode';
import { decodeText } from '../../core/session';
import { encodingOf } from '../open-documents';
import { readBytes } from '../read-bytes';

/** Null if there is no such file, or it is not text of a size that can be reviewed. */
export async function readText(uri: vscode.Uri): Promise<string | null> {
  const bytes = await readBytes(uri);
  return (bytes && decodeText(bytes, encodingOf(uri))) ?? null;
}
