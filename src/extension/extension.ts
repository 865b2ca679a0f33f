// The entry point. It registers stand-ins, and loads the app only when one of them is used.
import * as vscode from 'vscode';
import type { App } from './app';
import {
  ACTIVE_AT_KEY,
  CHECK_TOOL_NAME,
  INTERNAL_COMMANDS,
  UNFINISHED_KEY,
  VERSION_SCHEME,
} from './names';
import { isExample } from './tasks/is-example';
import { quickFixes } from './tasks/quick-fixes';

interface Manifest {
  contributes: { commands: { command: string }[] };
}

/** A reload brings back the verdict of this working day. An older one waits until it is asked for. */
const RECENT_MS = 12 * 3_600_000;

let loading: Promise<App> | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const versionChanged = new vscode.EventEmitter<vscode.Uri>();
  const app = (): Promise<App> => {
    loading ??= import('./app').then(({ startApp }) => startApp(context, versionChanged));
    return loading;
  };
  const manifest = context.extension.packageJSON as Manifest;
  const declared = manifest.contributes.commands.map(({ command }) => command);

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
    vscode.lm.registerTool(CHECK_TOOL_NAME, {
      prepareInvocation: async (options) => (await app()).checkTool.prepareInvocation(options),
      invoke: async (options, token) => (await app()).checkTool.invoke(options, token),
    }),
    versionChanged,
  );

  if (await hasSomethingToShow(context)) await app();
}

async function hasSomethingToShow({ workspaceState }: vscode.ExtensionContext): Promise<boolean> {
  if (workspaceState.get(UNFINISHED_KEY)) return true;
  if (Date.now() - workspaceState.get(ACTIVE_AT_KEY, 0) < RECENT_MS) return true;
  const first = vscode.workspace.workspaceFolders?.[0];
  return first !== undefined && isExample(first.uri);
}

export async function deactivate(): Promise<void> {
  const app = await loading;
  await app?.shutDown();
}
