import * as vscode from 'vscode';
import { DIAGNOSTIC_SOURCE, FIX_PROBLEM_COMMAND } from '../names';

const TITLE = 'Fix with proofloop';

export const quickFixes: vscode.CodeActionProvider = {
  provideCodeActions(document, _range, context) {
    // Our own diagnostics have fixes of their own.
    const diagnostics = context.diagnostics.filter(
      ({ severity, source }) =>
        severity <= vscode.DiagnosticSeverity.Warning && source !== DIAGNOSTIC_SOURCE,
    );
    if (diagnostics.length === 0 || !vscode.workspace.getWorkspaceFolder(document.uri)) return [];
    const command = {
      command: FIX_PROBLEM_COMMAND,
      title: TITLE,
      arguments: [document, diagnostics],
    };
    return [{ title: TITLE, kind: vscode.CodeActionKind.QuickFix, diagnostics, command }];
  },
};
