import * as vscode from 'vscode';
import type { Folder } from '../folders';

/** How long the editor may take to reload a written file, and a language server to check it. */
const RELOAD_MS = 3000;
const DIAGNOSE_MS = 1500;
const MOST_ERRORS = 20;

interface EditorError {
  /** Without the line, which an edit above it shifts. */
  key: string;
  text: string;
}

function errorsIn(folder: Folder): EditorError[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const path = folder.pathOf(uri);
    if (path === undefined) return [];
    return diagnostics
      .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error)
      .map(({ range, message }) => ({
        key: `${path}\0${message}`,
        text: `${path}:${range.start.line + 1}: ${message.replace(/\s+/g, ' ')}`,
      }));
  });
}

function without(errors: EditorError[], known: EditorError[]): EditorError[] {
  const left = new Map<string, number>();
  for (const { key } of known) left.set(key, (left.get(key) ?? 0) + 1);
  return errors.filter(({ key }) => {
    const times = left.get(key) ?? 0;
    left.set(key, times - 1);
    return times <= 0;
  });
}

/** Resolves once `holds` is true, now or after an event, or when the time is up. */
function until(event: vscode.Event<unknown>, holds: () => boolean, limitMs: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const timer = setTimeout(end, limitMs);
    const listener = event(() => {
      if (holds()) end();
    });
    if (holds()) end();
  });
}

/** Language servers look at open files, so a write to any other file waits for nothing. */
export async function newErrors(
  folder: Folder,
  paths: string[],
  write: () => Promise<void>,
): Promise<string[]> {
  const open = vscode.workspace.textDocuments
    .filter(({ uri }) => paths.includes(folder.pathOf(uri) ?? ''))
    .map((document) => ({ document, version: document.version }));
  if (open.length === 0) {
    await write();
    return [];
  }

  const known = errorsIn(folder);
  const added = (): EditorError[] => without(errorsIn(folder), known);
  const allReloaded = (): boolean =>
    open.every(({ document, version }) => document.isClosed || document.version > version);
  await write();
  await until(vscode.workspace.onDidChangeTextDocument, allReloaded, RELOAD_MS);
  await until(vscode.languages.onDidChangeDiagnostics, () => added().length > 0, DIAGNOSE_MS);
  return added()
    .slice(0, MOST_ERRORS)
    .map(({ text }) => text);
}
