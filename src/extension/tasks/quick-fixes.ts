import * as vscode from 'vscode';
import { FIX_PROBLEM_COMMAND } from '../names';

const TITLE = 'Fix with proofloop';

export const quickFixes: vscode.CodeActionProvider = {
  provideCodeActions(document, _range, context) {
    const diagnostics = context.diagnostics.filter(
      ({ severity }) => severity <= vscode.DiagnosticSeverity.Warning,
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
