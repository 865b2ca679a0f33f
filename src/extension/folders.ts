import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { pathWithin } from '../core/util/paths';
import { Problem, commandButton } from './problems';
import { withoutIcons } from './wording';

/**
 * A folder of the workspace. The core knows it by its real path, and the editor by the path that
 * it was opened under.
 */
export class Folder {
  private constructor(
    readonly uri: vscode.Uri,
    private readonly name: string,
    readonly root: string,
  ) {}

  static async of({ uri, name }: Pick<vscode.WorkspaceFolder, 'uri' | 'name'>): Promise<Folder> {
    return new Folder(uri, name, await realpath(uri.fsPath));
  }

  /** Its name, where there are several folders to tell apart. */
  get label(): string | undefined {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const isTheOnlyOne = folders.every(({ uri }) => uri.toString() === this.uri.toString());
    return isTheOnlyOne ? undefined : this.name;
  }

  uriOf(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.uri, path);
  }

  /** The core's name for a file, if it is in this folder. */
  pathOf(uri: vscode.Uri): string | undefined {
    if (uri.scheme !== 'file') return undefined;
    const path = pathWithin(this.uri.fsPath, uri.fsPath) ?? pathWithin(this.root, uri.fsPath);
    return path === '' ? undefined : path;
  }
}

/** The folders of the workspace that are on this machine's disk. */
export function foldersOnDisk(): vscode.WorkspaceFolder[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file');
}

export function openFolders(): Promise<Folder[]> {
  return Promise.all(foldersOnDisk().map((folder) => Folder.of(folder)));
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  const message = "proofloop runs this project's tests, so it needs a trusted workspace.";
  throw new Problem(message, commandButton('Manage trust', 'workbench.trust.manage'));
}

/** The folder of `file`; without one, the only folder, or the one that the user picks. */
export async function chooseFolder(file?: vscode.Uri): Promise<Folder | undefined> {
  const folders = foldersOnDisk();
  if (folders.length === 0) {
    const buttons = [
      commandButton('Open folder', 'workbench.action.files.openFolder'),
      commandButton('Try the example', 'proofloop.tryExample'),
    ];
    throw new Problem('No folder is open. Open the project first.', ...buttons);
  }
  requireTrust();
  const folderOfFile = file && vscode.workspace.getWorkspaceFolder(file);
  const chosen = folderOfFile ?? (await pickFolder(folders));
  return chosen && Folder.of(chosen);
}

/** The open folder in a repository, or the repository itself where it lies within an open folder. */
export async function folderOfRepository(root: vscode.Uri): Promise<Folder | undefined> {
  requireTrust();
  const repository = await realpath(root.fsPath);
  const inside: vscode.WorkspaceFolder[] = [];
  let nested: vscode.Uri | undefined;
  for (const open of foldersOnDisk()) {
    const path = await realpath(open.uri.fsPath).catch(() => open.uri.fsPath);
    const wayDown = pathWithin(path, repository);
    if (wayDown === '') return Folder.of(open);
    if (wayDown !== undefined) nested = vscode.Uri.joinPath(open.uri, wayDown);
    else if (pathWithin(repository, path) !== undefined) inside.push(open);
  }
  if (nested) return Folder.of({ uri: nested, name: basename(repository) });
  if (inside.length === 0) {
    throw new Problem(
      'This repository is in no open folder. Add it to the workspace first.',
      commandButton('Add a folder', 'workbench.action.addRootFolder'),
    );
  }
  const chosen = await pickFolder(inside);
  return chosen && Folder.of(chosen);
}

async function pickFolder(
  folders: vscode.WorkspaceFolder[],
): Promise<vscode.WorkspaceFolder | undefined> {
  if (folders.length === 1) return folders[0];
  const open = vscode.window.activeTextEditor?.document.uri;
  const likely = open && vscode.workspace.getWorkspaceFolder(open);
  const items = folders
    .toSorted((a, b) => Number(b === likely) - Number(a === likely))
    .map((folder) => ({
      label: withoutIcons(folder.name),
      description: withoutIcons(folder.uri.fsPath),
      folder,
    }));
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Choose a folder',
    placeHolder: 'A run belongs to one folder of the workspace',
  });
  return picked?.folder;
}
