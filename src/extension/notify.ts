import * as vscode from 'vscode';
import { printableText } from '../core/util/wording';
import { withoutLinks } from './wording';

const SHOW = {
  information: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

export type Severity = keyof typeof SHOW;

/** Shows a message that may hold anyone's text. Resolves to the button that was chosen, if any. */
export async function notify(
  severity: Severity,
  message: string,
  ...buttons: string[]
): Promise<string | undefined> {
  return vscode.window[SHOW[severity]](withoutLinks(printableText(message)), ...buttons);
}
