import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const REPEATS = 4;
const PAUSE_MS = 1000;

/**
 * The editor loads walkthroughs only once its welcome page is open, so in a new profile the first
 * request shows the editor's own. No API says which is shown, so the request is repeated.
 */
export async function openWalkthrough(extensionId: string): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', {
      category: `${extensionId}#start`,
      step: 'example',
    });
  await open();
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await sleep(PAUSE_MS);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    // The welcome page has no `input`. Any other tab means that the user has moved on.
    if (!tab || tab.input !== undefined) return;
    await open();
  }
}
