import * as vscode from 'vscode';

/** Shows an input until `wire` settles it or the user dismisses it. */
export function showUntilSettled<Result>(
  input: vscode.QuickInput,
  wire: (settle: (result: Result) => void) => void,
): Promise<Result | undefined> {
  return new Promise<Result | undefined>((settle) => {
    input.ignoreFocusOut = true;
    input.onDidHide(() => settle(undefined));
    wire(settle);
    input.show();
  }).finally(() => input.dispose());
}

export function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

/** Shows progress with a Cancel button, and resolves to nothing if that is used. */
export async function whileCancellable<Result>(
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_progress, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      return work(controller.signal).catch((error: unknown) => {
        if (controller.signal.aborted) return undefined;
        throw error;
      });
    },
  );
}
