import * as vscode from 'vscode';
import type { MarkedFile } from './marked-file';
import { extentOf } from './marks';
import type { Mark } from './marks';
import type { Review } from './review';

export async function markAtCursor(review: Review): Promise<Mark | undefined> {
  await review.update();
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  return review.fileAt(document.uri)?.marks.find((mark) => {
    const { first, last } = extentOf(mark, document.lineCount);
    return first <= selection.active.line && selection.active.line <= last;
  });
}

/** Where each change of the file starts. */
export async function startsIn(file: MarkedFile): Promise<number[]> {
  if (file.kind === 'opaque') return [];
  const document = await vscode.workspace.openTextDocument(file.uri);
  return file.marks.map((mark) => extentOf(mark, document.lineCount).first);
}

export async function showLine(uri: vscode.Uri, line: number): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  const viewColumn = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  )?.viewColumn;
  const editor = await vscode.window.showTextDocument(uri, { selection, viewColumn });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/**
 * Goes to the next or the previous change, through every file and round again. Resolves to whether
 * there was one.
 */
export async function goToChange(review: Review, direction: 'next' | 'previous'): Promise<boolean> {
  const forward = direction === 'next';
  const inOrder = <Item>(items: readonly Item[]): readonly Item[] =>
    forward ? items : items.toReversed();
  const editor = vscode.window.activeTextEditor;
  const here = editor && review.fileAt(editor.document.uri);
  const cursor = editor?.selection.active.line ?? 0;
  const files = inOrder(review.files);
  const after = here ? files.indexOf(here) + 1 : 0;

  const route = [
    ...(here
      ? [{ file: here, accepts: (line: number) => (forward ? line > cursor : line < cursor) }]
      : []),
    ...[...files.slice(after), ...files.slice(0, after)].map((file) => ({
      file,
      accepts: () => true,
    })),
  ];
  for (const { file, accepts } of route) {
    const line = inOrder(await startsIn(file)).find(accepts);
    if (line === undefined) continue;
    await showLine(file.uri, line);
    return true;
  }
  return false;
}
