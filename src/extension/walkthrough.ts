import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const ATTEMPTS = 6;
const PAUSE_MS = 1000;

/** The editor takes up to five seconds to learn of an extension's walkthrough. Until then, a new profile gets the editor's own. */
export async function openWalkthrough(extensionId: string): Promise<void> {
  const { tabGroups } = vscode.window;
  for (let attempt = 1; ; attempt++) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
    await sleep(PAUSE_MS);
    const tab = tabGroups.activeTabGroup.activeTab;
    if (attempt === ATTEMPTS || !tab?.label.startsWith('Walkthrough: Setup VS Code')) return;
    await tabGroups.close(tab);
  }
}
