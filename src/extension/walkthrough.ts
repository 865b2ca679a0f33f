import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** A step of the manifest that is never shown, so that resetting it costs the user no progress. */
const HIDDEN_STEP = 'registered';
/** The editor waits up to five seconds for its experiments before it registers a walkthrough. */
const PATIENCE_MS = 6000;
const PAUSE_MS = 50;

export async function openWalkthrough(extensionId: string): Promise<void> {
  const category = `${extensionId}#start`;
  await untilRegistered(category);
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', {
    category,
    step: 'example',
  });
}

/**
 * The editor starts to register walkthroughs when one is first asked for. In a new profile, a
 * welcome page that does not find the wanted one by then shows the editor's own for good.
 */
async function untilRegistered(category: string): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isRegistered(category)) && Date.now() < deadline) await sleep(PAUSE_MS);
}

/** The command starts the registration, and fails for a step that it has yet to reach. */
async function isRegistered(category: string): Promise<boolean> {
  try {
    await vscode.commands.executeCommand(
      'welcome.markStepIncomplete',
      `${category}#${HIDDEN_STEP}`,
    );
    return true;
  } catch {
    return false;
  }
}
