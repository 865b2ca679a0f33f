import * as vscode from 'vscode';
import type { TestResult } from '../../core/domain/tests';
import { DEMO_TASK, isCoveredByCheck } from '../../core/session';
import { codeBlock } from '../../core/util/wording';
import { chooseFolder } from '../folders';
import type { Folder } from '../folders';
import { placeOf } from '../places';
import { FIX_TASK, Problem } from '../problems';
import { checkOptions } from '../settings';
import { oneLine } from '../wording';
import { isExample } from './is-example';
import type { Draft } from './task';

const LINES_AROUND_A_PROBLEM = 3;

function excerpt(document: vscode.TextDocument, range: vscode.Range): string {
  return codeBlock(document.getText(range), document.languageId);
}

async function locate({ uri }: vscode.TextDocument): Promise<{ folder: Folder; path: string }> {
  const folder = vscode.workspace.getWorkspaceFolder(uri) && (await chooseFolder(uri));
  const path = folder?.pathOf(uri);
  if (!folder || path === undefined) {
    throw new Problem(
      'This file is not in an open folder, so proofloop cannot change it.',
      FIX_TASK,
    );
  }
  return { folder, path };
}

export async function fromPalette(): Promise<Draft | undefined> {
  const folder = await chooseFolder();
  if (!folder) return undefined;
  return { folder, goal: (await isExample(folder.uri)) ? DEMO_TASK : '' };
}

export async function fromSelection(): Promise<Draft | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) return fromPalette();
  return selectionDraft(editor);
}

export async function selectionDraft({ document, selection }: vscode.TextEditor): Promise<Draft> {
  const { folder, path } = await locate(document);
  const about = placeOf(path, selection);
  return {
    folder,
    goal: '',
    about,
    context: `The user selected ${about}:\n${excerpt(document, selection)}`,
  };
}

export async function fromProblems(
  document: vscode.TextDocument,
  diagnostics: vscode.Diagnostic[],
): Promise<Draft | undefined> {
  const [first] = diagnostics;
  if (!first) return fromPalette();
  const { folder, path } = await locate(document);
  const { start, end } = first.range;
  const firstLine = Math.max(0, start.line - LINES_AROUND_A_PROBLEM);
  const endLine = end.line + LINES_AROUND_A_PROBLEM + 1;
  const around = document.validateRange(new vscode.Range(firstLine, 0, endLine, 0));
  const reports = diagnostics.map(({ range, message, source }) => {
    const report = `${path}:${range.start.line + 1}: ${message}`;
    return source ? `${report} (${source})` : report;
  });
  const isCovered =
    first.source !== undefined &&
    (await isCoveredByCheck(folder.root, checkOptions(folder.uri), first.source));
  return {
    folder,
    kind: isCovered ? 'repair' : undefined,
    goal: `Fix this problem in ${path}: ${oneLine(first.message)}`,
    about: `${path}:${start.line + 1}`,
    context: [
      'The editor reports:',
      ...reports,
      `The file from line ${around.start.line + 1}:`,
      excerpt(document, around),
    ].join('\n'),
  };
}

export function fromFailingTest(folder: Folder, { file, name, failure }: TestResult): Draft {
  const fails = file ? `The test "${name}" in ${file} fails.` : `The test "${name}" fails.`;
  return {
    folder,
    goal: `Make the test "${oneLine(name)}" pass, without weakening it.`,
    about: file || undefined,
    context: failure ? `${fails}\n${codeBlock(failure.message, '')}` : fails,
  };
}
