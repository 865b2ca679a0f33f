import * as vscode from 'vscode';
import { LIMITS } from '../../core/domain/limits';
import type { CurrentRun } from '../runs/current-run';
import type { Runs } from '../runs/runs';
import { withoutIcons, withoutLinks } from '../wording';
import { selectionDraft } from './starting-points';
import { chooseFolder } from '../folders';
import type { Draft } from './task';

const TERMS = 'The model can read and search. It changes nothing, and no test runs.';

function faultIn(question: string): string | undefined {
  if (question.length <= LIMITS.taskCharacters) return undefined;
  return `A question can have at most ${LIMITS.taskCharacters} characters.`;
}

/** A selection goes with the question, if it lies in the workspace. */
async function draftOfQuestion(): Promise<Draft | undefined> {
  const editor = vscode.window.activeTextEditor;
  const isInWorkspace = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
  if (isInWorkspace && !editor.selection.isEmpty) return selectionDraft(editor);
  const folder = await chooseFolder();
  return folder && { folder, goal: '' };
}

export async function askQuestion(runs: Runs, currentRun: CurrentRun): Promise<void> {
  currentRun.requireFree();
  const draft = await draftOfQuestion();
  if (!draft) return;
  const { folder, about, context } = draft;
  const question = await vscode.window.showInputBox({
    title: folder.label ? `Ask about ${folder.label}` : 'Ask',
    placeHolder: 'What do you want to know about this project?',
    prompt: withoutIcons(withoutLinks(about ? `About ${about}. ${TERMS}` : TERMS)),
    validateInput: faultIn,
    ignoreFocusOut: true,
  });
  if (question?.trim()) await runs.ask({ folder, goal: question, context });
}
