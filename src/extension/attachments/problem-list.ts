import * as vscode from 'vscode';
import { isSecret } from '../../core/session';
import type { Folder } from '../folders';
import { oneLine } from '../wording';

const LONGEST_MESSAGE = 500;
const SEVERITIES = new Map([
  [vscode.DiagnosticSeverity.Error, 'error'],
  [vscode.DiagnosticSeverity.Warning, 'warning'],
]);

/** A line for each error of the Problems view, and then for each warning. */
export function problemsIn(folder: Folder): string[] {
  const problems = vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const path = folder.pathOf(uri);
    // A message may quote the line that it is about.
    if (path === undefined || isSecret(path)) return [];
    return diagnostics
      .filter(({ severity }) => SEVERITIES.has(severity))
      .map((diagnostic) => ({ path, diagnostic }));
  });
  return problems
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity)
    .map(({ path, diagnostic }) => describe(path, diagnostic));
}

function describe(path: string, { range, severity, message, source }: vscode.Diagnostic): string {
  const place = `${path}:${range.start.line + 1}`;
  const report = `${place}: ${SEVERITIES.get(severity)}: ${oneLine(message, LONGEST_MESSAGE)}`;
  return source ? `${report} (${source})` : report;
}
