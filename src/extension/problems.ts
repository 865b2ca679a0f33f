import * as vscode from 'vscode';
import { Refusal, UsageError, messageOf } from '../core/domain/errors';
import { ModelError } from '../core/domain/model';
import type { NextStep } from './panel';

/** Something that the user can put right, with the buttons that do it. */
export class Problem extends UsageError {
  readonly steps: NextStep[];

  constructor(message: string, ...steps: NextStep[]) {
    super(message);
    this.steps = steps;
  }
}

export function step(label: string, command: string, ...args: unknown[]): NextStep {
  return { label, run: () => vscode.commands.executeCommand(command, ...args) };
}

export const CHOOSE_MODEL = step('Choose model', 'proofloop.chooseModel');
export const FIX_TASK = step('Fix task', 'proofloop.fixTask');
export const NEXT_CHANGE = step('Go to next change', 'proofloop.nextHunk');
export const SHOW_PANEL = { ...step('Show panel', 'proofloop.showPanel'), toPanel: true };
const SHOW_LOG = step('Show log', 'proofloop.showLog');

/** What to tell the user about any error, and what they can do next. */
export function adviceFor(error: unknown): { message: string; steps: NextStep[] } {
  const message = error instanceof Refusal ? `${error.message} ${error.next}` : messageOf(error);
  if (error instanceof Problem) return { message, steps: error.steps };
  if (error instanceof ModelError) return { message, steps: [CHOOSE_MODEL] };
  return { message, steps: [SHOW_LOG] };
}
