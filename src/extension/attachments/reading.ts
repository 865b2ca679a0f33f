// Reads what the user attaches from the editor, unsaved changes included.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { NewAttachment } from '../../core/domain/attachments';
import { LIMITS } from '../../core/domain/limits';
import { decodeText, objectToPath } from '../../core/session';
import type { Reference } from '../../protocol';
import { type Folder, openFolders } from '../folders';
import { encodingOf, openDocument } from '../open-documents';
import { placeOf } from '../places';
import { Problem } from '../problems';
import { readBytes } from '../read-bytes';
import { problemsIn } from './problem-list';
import type { Unsent } from './tray';

/** Of a symbol whose end no language server tells. */
const LINES_OF_A_SYMBOL = 30;

export async function readReference(reference: Reference): Promise<Unsent> {
  if (reference.kind === 'selection') return readSelection();
  const { kind, root } = reference;
  const folder = await folderAt(root);
  switch (reference.kind) {
    case 'file':
      return readFile(folder, reference.path);
    case 'problems': {
      const text = problemsIn(folder).join('\n');
      if (text === '') throw new Problem('The Problems view has no error or warning now.');
      return { root, attachment: { kind, label: 'Problems', text } };
    }
    case 'symbol': {
      const { path, name, line } = reference;
      await refuseSecret(folder, path);
      const document = await vscode.workspace.openTextDocument(folder.uriOf(path));
      const range = await extentOf(document, name, line - 1);
      const label = `${name} in ${placeOf(path, range)}`;
      return { root, attachment: { kind, label, text: textIn(document, range, label) } };
    }
  }
}

/** For the command: the selection, or else the whole of the active file. */
export async function readActiveEditor(): Promise<Unsent> {
  const { editor, folder, path } = await activeEditor();
  return editor.selection.isEmpty ? readFile(folder, path) : readSelection();
}

/** For a run in `folder`, with each whole file as it is by now. */
export function readyToSend(items: readonly Unsent[], folder: Folder): Promise<NewAttachment[]> {
  const attachments = items.map(async (item) => {
    const { root, path } = item;
    if (root === undefined) return item.attachment;
    const { attachment } = path === undefined ? item : await readFile(await folderAt(root), path);
    if (root === folder.root) return attachment;
    return { ...attachment, label: `${attachment.label}, from the folder ${basename(root)}` };
  });
  return Promise.all(attachments);
}

/** The one open folder that they come from, if there is one. */
export async function folderOfAll(items: readonly Unsent[]): Promise<Folder | undefined> {
  const roots = new Set(items.flatMap(({ root }) => root ?? []));
  if (roots.size !== 1) return undefined;
  return (await openFolders()).find(({ root }) => roots.has(root));
}

async function folderAt(root: string): Promise<Folder> {
  const folder = (await openFolders()).find((open) => open.root === root);
  if (folder) return folder;
  throw new Problem(
    `The folder ${basename(root)} is no longer open, so nothing in it can be attached.`,
  );
}

async function refuseSecret({ root }: Folder, path: string): Promise<void> {
  const objection = await objectToPath(path, root);
  if (objection) throw new Problem(`${objection} It cannot be attached.`);
}

async function readFile(folder: Folder, path: string): Promise<Unsent> {
  await refuseSecret(folder, path);
  const uri = folder.uriOf(path);
  const document = openDocument(uri);
  const text = document?.isDirty ? document.getText() : await savedText(uri, path);
  refuseOversize(text, path);
  return { root: folder.root, path, attachment: { kind: 'file', label: path, text } };
}

async function savedText(uri: vscode.Uri, path: string): Promise<string> {
  const refusal = (cause: string): Problem => new Problem(`${path} cannot be attached: ${cause}.`);
  const bytes = await readBytes(uri);
  if (bytes === null) throw refusal('it no longer exists');
  if (bytes === undefined) throw refusal('it is too large, or cannot be read');
  const text = decodeText(bytes, encodingOf(uri));
  if (text === undefined) throw refusal('it is not text');
  return text;
}

async function activeEditor(): Promise<{
  editor: vscode.TextEditor;
  folder: Folder;
  path: string;
}> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Problem('No file is open. Open one, or type @ in the box.');
  for (const folder of await openFolders()) {
    const path = folder.pathOf(editor.document.uri);
    if (path !== undefined) return { editor, folder, path };
  }
  throw new Problem('This file is not in an open folder. Paste what matters into the box.');
}

async function readSelection(): Promise<Unsent> {
  const { editor, folder, path } = await activeEditor();
  const { document, selection } = editor;
  if (selection.isEmpty) throw new Problem('Nothing is selected any more.');
  await refuseSecret(folder, path);
  const label = placeOf(path, selection);
  const text = textIn(document, selection, label);
  return { root: folder.root, attachment: { kind: 'selection', label, text } };
}

function textIn(document: vscode.TextDocument, range: vscode.Range, label: string): string {
  const text = document.getText(range);
  refuseOversize(text, label);
  return text;
}

function refuseOversize(text: string, label: string): void {
  if (text.length <= LIMITS.attachableCharacters) return;
  const most = LIMITS.attachableCharacters.toLocaleString('en');
  throw new Problem(`${label} has more than ${most} characters. Attach a selection of it.`);
}

/** Whole lines. A search for symbols may give only the place of a name; the outline has its end. */
async function extentOf(
  document: vscode.TextDocument,
  name: string,
  line: number,
): Promise<vscode.Range> {
  const outline = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    'vscode.executeDocumentSymbolProvider',
    document.uri,
  );
  const own = symbolsAround(line, outline ?? []).findLast((symbol) => symbol.name.includes(name));
  const first = own?.range.start.line ?? line;
  const end = own ? own.range.end.line + 1 : line + LINES_OF_A_SYMBOL;
  return document.validateRange(new vscode.Range(first, 0, end, 0));
}

/** From the outside in. */
function symbolsAround(line: number, symbols: vscode.DocumentSymbol[]): vscode.DocumentSymbol[] {
  return symbols
    .filter(({ range }) => range.start.line <= line && line <= range.end.line)
    .flatMap((symbol) => [symbol, ...symbolsAround(line, symbol.children ?? [])]);
}
