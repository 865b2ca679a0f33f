import * as vscode from 'vscode';
import { Refusal } from '../../core/domain/errors';
import type { EditorPort } from '../../core/domain/ports';
import type { Folder } from '../folders';
import { Owner } from '../lifetime';
import { encodingOf } from '../open-documents';
import { newErrors } from './new-errors';

function dirtyDocuments(): (vscode.TextDocument | vscode.NotebookDocument)[] {
  const { textDocuments, notebookDocuments } = vscode.workspace;
  return [...textDocuments, ...notebookDocuments].filter(({ isDirty }) => isDirty);
}

export function unsavedFiles(folder: Folder): string[] {
  return dirtyDocuments().flatMap(({ uri }) => folder.pathOf(uri) ?? []);
}

/** What the core may know of the editor's open files. */
export class Buffers extends Owner {
  private readonly saves = new Map<string, { uri: vscode.Uri; at: number }>();

  constructor() {
    super();
    this.own(vscode.workspace.onDidSaveTextDocument(({ uri }) => this.noteSave(uri)));
    this.own(vscode.workspace.onDidSaveNotebookDocument(({ uri }) => this.noteSave(uri)));
  }

  private noteSave(uri: vscode.Uri): void {
    this.saves.set(uri.toString(), { uri, at: Date.now() });
  }

  portFor(folder: Folder): EditorPort {
    return {
      unsavedFiles: () => unsavedFiles(folder),
      save: (paths) => save(folder, paths),
      savedSince: (time) =>
        [...this.saves.values()]
          .filter(({ at }) => at >= time)
          .flatMap(({ uri }) => folder.pathOf(uri) ?? []),
      encodingOf: (path) => encodingOf(folder.uriOf(path)),
      newErrors: (paths, write) => newErrors(folder, paths, write),
    };
  }
}

async function save(folder: Folder, paths: string[]): Promise<void> {
  for (const document of dirtyDocuments()) {
    const path = folder.pathOf(document.uri);
    if (path === undefined || !paths.includes(path)) continue;
    const saved = await document.save();
    if (!saved) {
      throw new Refusal(
        `The editor could not save ${path}.`,
        'The user has to save or revert it first.',
      );
    }
  }
}
