import * as vscode from 'vscode';
import { exists } from '../exists';
import { EXAMPLE_MARKER } from '../names';

export function isExample(folder: vscode.Uri): Promise<boolean> {
  return exists(vscode.Uri.joinPath(folder, EXAMPLE_MARKER));
}
