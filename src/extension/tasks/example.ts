import { cp, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { EXAMPLE_MARKER } from '../names';
import { isExample } from './is-example';

const NAME = 'exclude-option';
const FILE_WITH_THE_BUG = 'src/pick.js';

/** Opens a temporary copy, in a window of its own unless this one is empty. */
export async function openExample(extension: vscode.Uri): Promise<void> {
  const copy = join(await mkdtemp(join(tmpdir(), 'proofloop-')), NAME);
  await cp(join(extension.fsPath, 'examples', NAME), copy, { recursive: true });
  await writeFile(join(copy, EXAMPLE_MARKER), '');
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(copy), {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}

/** If this window shows the example, shows its bug and offers to fix it. */
export async function offerExample(): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!folder || !(await isExample(folder))) return;
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, FILE_WITH_THE_BUG), {
    preserveFocus: true,
    preview: false,
  });
  const message =
    'In this example, the exclude option has no effect. Until you choose a model, a scripted one plays its part. The checks are real.';
  const answer = await vscode.window.showInformationMessage(message, 'Fix the bug');
  if (answer) await vscode.commands.executeCommand('proofloop.fixTask');
}
