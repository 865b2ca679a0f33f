import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const REGISTRATION_MS = 1000;

export async function openWalkthrough(extensionId: string): Promise<void> {
  const open = (): Thenable<unknown> => vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
  await open();
  // A window learns of extensions' walkthroughs only after it has opened its first, and shows its own page until then.
  await sleep(REGISTRATION_MS);
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab && tab.input === undefined && !tab.label.includes('proofloop')) await open();
}
