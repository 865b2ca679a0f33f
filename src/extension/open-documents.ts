import * as vscode from 'vscode';

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  const wanted = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

/** The encoding in which the editor shows the file, or would open it. */
export function encodingOf(uri: vscode.Uri): string | undefined {
  const document = openDocument(uri);
  if (document) return document.encoding;
  return vscode.workspace.getConfiguration('files', uri).get<string>('encoding');
}
