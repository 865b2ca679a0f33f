import * as vscode from 'vscode';
import { LIMITS } from '../../core/domain/limits';
import type { KindName } from '../../core/domain/options';
import { kindNamed, KINDS } from '../../core/session';
import { globsIn } from '../../core/util/paths';
import { showUntilSettled } from '../inputs';
import { withoutIcons, withoutLinks } from '../wording';
import type { Draft, Task } from './task';

const SCOPE = {
  iconPath: new vscode.ThemeIcon('filter'),
  tooltip: 'Limit the files that may change',
};
const NO_PROOF = {
  iconPath: new vscode.ThemeIcon('beaker-stop'),
  tooltip: 'No test can show this',
};
const WITH_PROOF = {
  iconPath: new vscode.ThemeIcon('beaker'),
  tooltip: 'Require a test as proof',
};
const PLAN_FIRST = { iconPath: new vscode.ThemeIcon('list-ordered'), tooltip: 'Plan first' };
const NO_PLAN = { iconPath: new vscode.ThemeIcon('play'), tooltip: 'Start without a plan' };

const KIND_ICONS: Record<KindName, string> = {
  fix: 'bug',
  feature: 'sparkle',
  refactor: 'symbol-structure',
  repair: 'tools',
  tests: 'checklist',
  docs: 'book',
  dependencies: 'package',
};
const KIND_BUTTONS = new Map<vscode.QuickInputButton, KindName>(
  KINDS.map(({ name, wording }) => [
    { iconPath: new vscode.ThemeIcon(KIND_ICONS[name]), tooltip: `Judge it as ${wording.noun}` },
    name,
  ]),
);

function faultIn(goal: string): string | undefined {
  if (goal.trim() === '') return 'Say what is wrong, or what should change.';
  if (goal.length <= LIMITS.taskCharacters) return undefined;
  return `A task can have at most ${LIMITS.taskCharacters} characters.`;
}

function terms({ kind, scope, noProof, about, plan }: Task): string {
  const files =
    scope.length > 0 ? `May change ${scope.join(', ')} and tests.` : 'May change any file.';
  const { noun, proofRequired } = kindNamed(kind).wording;
  const proof = noProof ? 'No test has to prove it.' : proofRequired;
  const sentences = about ? [`About ${about}.`, files, proof] : [files, proof];
  if (kind) sentences.unshift(`Judged as ${noun}.`);
  if (plan) sentences.unshift('You get a plan first.');
  return sentences.join(' ');
}

/** Edits `task` in place, until the user starts it or asks for the scope. */
function askGoal(task: Task): Promise<'start' | 'scope' | undefined> {
  const box = vscode.window.createInputBox();
  const render = (): void => {
    box.prompt = withoutIcons(withoutLinks(terms(task)));
    box.buttons = [
      ...KIND_BUTTONS.keys(),
      SCOPE,
      task.noProof ? WITH_PROOF : NO_PROOF,
      task.plan ? NO_PLAN : PLAN_FIRST,
    ];
  };
  box.title = task.folder.label ? `Fix task in ${task.folder.label}` : 'Fix task';
  box.placeholder = 'What is wrong, or what should change?';
  box.value = task.goal;
  render();
  return showUntilSettled(box, (settle) => {
    box.onDidChangeValue((value) => {
      task.goal = value.trim();
      box.validationMessage = undefined;
    });
    box.onDidTriggerButton((button) => {
      if (button === SCOPE) return settle('scope');
      const kind = KIND_BUTTONS.get(button);
      if (kind) task.kind = kind;
      else if (button === PLAN_FIRST || button === NO_PLAN) task.plan = !task.plan;
      else task.noProof = !task.noProof;
      render();
    });
    box.onDidAccept(() => {
      box.validationMessage = faultIn(box.value);
      if (!box.validationMessage) settle('start');
    });
  });
}

async function askScope({ scope, folder }: Task): Promise<string[]> {
  const open = vscode.window.activeTextEditor?.document.uri;
  const answer = await vscode.window.showInputBox({
    title: 'Scope',
    prompt:
      'Files, folders or globs, with commas between. Tests are always in scope. Leave it empty for any file.',
    value: scope.join(', ') || (open && folder.pathOf(open)),
    ignoreFocusOut: true,
  });
  return answer === undefined ? scope : globsIn(answer);
}

export async function askTask(draft: Draft): Promise<Task | undefined> {
  const task: Task = { scope: [], noProof: false, ...draft };
  for (;;) {
    const next = await askGoal(task);
    if (next === undefined) return undefined;
    if (next === 'start') return task;
    task.scope = await askScope(task);
  }
}
