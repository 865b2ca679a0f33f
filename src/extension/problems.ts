import * as vscode from 'vscode';
import { Refusal, UsageError, messageOf } from '../core/domain/errors';
import { ModelError } from '../core/domain/model';
import type { ErrorButton } from './panel';

/** Something that the user can put right, with the buttons that do it. */
export class Problem extends UsageError {
  readonly buttons: ErrorButton[];

  constructor(message: string, ...buttons: ErrorButton[]) {
    super(message);
    this.buttons = buttons;
  }
}

export function commandButton(label: string, command: string, ...args: unknown[]): ErrorButton {
  return { label, run: () => vscode.commands.executeCommand(command, ...args) };
}

export const CHOOSE_MODEL = commandButton('Choose model', 'proofloop.chooseModel');
export const FIX_TASK = commandButton('Fix task', 'proofloop.fixTask');
export const NEXT_CHANGE = commandButton('Go to next change', 'proofloop.nextHunk');
export const SHOW_PANEL = { ...commandButton('Show panel', 'proofloop.showPanel'), toPanel: true };
export const STOP = commandButton('Stop', 'proofloop.stop');
const SHOW_LOG = commandButton('Show log', 'proofloop.showLog');

/** What to tell the user about any error, and what they can do next. */
export function adviceFor(error: unknown): { message: string; buttons: ErrorButton[] } {
  const message = error instanceof Refusal ? `${error.message} ${error.next}` : messageOf(error);
  if (error instanceof Problem) return { message, buttons: error.buttons };
  if (error instanceof ModelError) return { message, buttons: [CHOOSE_MODEL] };
  return { message, buttons: [SHOW_LOG] };
}
