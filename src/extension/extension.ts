// The entry point. It registers stand-ins, and loads the app only when one of them is used.
import * as vscode from 'vscode';
import type { App } from './app';
import { INTERNAL_COMMANDS, UNFINISHED_KEY, VERSION_SCHEME } from './names';
import { isExample } from './tasks/is-example';
import { quickFixes } from './tasks/quick-fixes';

interface Manifest {
  contributes: { commands: { command: string }[] };
}

let loading: Promise<App> | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const versionChanged = new vscode.EventEmitter<vscode.Uri>();
  const app = (): Promise<App> =>
    (loading ??= import('./app').then(({ startApp }) => startApp(context, versionChanged)));
  const declared = (context.extension.packageJSON as Manifest).contributes.commands.map(
    ({ command }) => command,
  );

  context.subscriptions.push(
    ...[...declared, ...INTERNAL_COMMANDS].map((id) =>
      vscode.commands.registerCommand(id, async (...args: unknown[]) =>
        (await app()).execute(id, args),
      ),
    ),
    vscode.window.registerWebviewViewProvider(
      'proofloop.panel',
      { resolveWebviewView: async (view) => (await app()).panel.resolveWebviewView(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, quickFixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
      onDidChange: versionChanged.event,
      provideTextDocumentContent: async (uri) => (await app()).versions.textOf(uri),
    }),
    versionChanged,
  );

  const first = vscode.workspace.workspaceFolders?.[0];
  if (context.workspaceState.get(UNFINISHED_KEY) || (first && (await isExample(first.uri))))
    await app();
}

export async function deactivate(): Promise<void> {
  await (await loading)?.shutDown();
}
