import { cp, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { DEMO_TASK } from '../../core/session';
import type { Parts } from '../../protocol';
import { EXAMPLE_MARKER } from '../names';
import type { Panel } from '../panel';
import { modelSettings } from '../settings';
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

/** The example's folder, if this window shows it. */
async function exampleFolder(): Promise<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  return folder && (await isExample(folder)) ? folder : undefined;
}

/** What the panel offers in the example's window. */
export async function exampleOffer(): Promise<Parts['example']> {
  if (!(await exampleFolder())) return null;
  return { task: DEMO_TASK, isScripted: !modelSettings().model };
}

/** If this window shows the example, shows its bug beside the panel's offer to fix it. */
export async function showExample(panel: Panel): Promise<void> {
  const folder = await exampleFolder();
  if (!folder) return;
  await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, FILE_WITH_THE_BUG), {
    preserveFocus: true,
    preview: false,
  });
  await panel.reveal();
}
