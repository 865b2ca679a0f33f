import * as vscode from 'vscode';
import { EXAMPLE_MARKER } from '../names';

export async function isExample(folder: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(vscode.Uri.joinPath(folder, EXAMPLE_MARKER)).then(() => true, () => false);
}
