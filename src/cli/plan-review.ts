// The terminal's form of the plan card.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../core/domain/errors';
import { kindNameSchema } from '../core/domain/options';
import type { Plan } from '../core/domain/plan';
import type { UserPort } from '../core/domain/ports';
import { choiceOf, type Prompt, typedText } from '../core/domain/prompts';
import type { PlanAnswer } from '../core/domain/session';
import { KINDS } from '../core/session';
import { globsIn } from '../core/util/paths';
import { workspacePaths } from './paths';
import { planText } from './result-text';
import { printLines, stderrStyle } from './terminal';

export interface PlanReview {
  user: UserPort;
  signal: AbortSignal;
  cwd: string;
}

const KIND_PROMPT: Prompt = {
  kind: 'change-kind',
  title: 'Which kind of change is it?',
  detail: '',
  choices: [],
};
const SCOPE_PROMPT: Prompt = {
  kind: 'question',
  title: 'Which files may change, besides tests?',
  detail: '',
  choices: [{ id: 'any', label: 'Any file' }],
  textHint: 'Files, folders or globs, with commas between',
};

/** Undefined if the user leaves the plan for later. */
export async function reviewPlan(
  proposed: Plan,
  review: PlanReview,
): Promise<PlanAnswer | undefined> {
  try {
    return await askUntilDecided(proposed, review);
  } catch (error) {
    if (review.signal.aborted) return undefined;
    throw error;
  }
}

async function askUntilDecided(
  proposed: Plan,
  review: PlanReview,
): Promise<PlanAnswer | undefined> {
  const { user, signal } = review;
  let edits: Partial<Plan> = {};
  for (;;) {
    const answer = await user.ask(planPrompt(), signal);
    const choice = choiceOf(answer);
    if (!answer || choice === 'reject') return undefined;
    const { text, ...options } = edits;
    const accepted = choice === 'accept';
    if (accepted || choice === undefined) {
      return { plan: { accepted, text }, options, message: typedText(answer) };
    }
    const edit = await editOf(choice, text ?? proposed.text, review).catch(noEditAfter);
    edits = { ...edits, ...edit };
    printLines(['', ...planText({ ...proposed, ...edits })], process.stderr);
  }
}

function planPrompt(): Prompt {
  const edit = editorCommand() ? [{ id: 'text', label: 'Edit its text' }] : [];
  return {
    kind: 'question',
    title: 'Accept this plan?',
    detail: 'Accepting sets its kind and scope, and lets the model write.',
    choices: [
      { id: 'accept', label: 'Accept' },
      { id: 'kind', label: 'Change the kind' },
      { id: 'scope', label: 'Change the scope' },
      ...edit,
      { id: 'reject', label: 'Decide later' },
    ],
    textHint: 'A remark, to send it back',
  };
}

async function editOf(part: string, text: string, review: PlanReview): Promise<Partial<Plan>> {
  const { user, signal, cwd } = review;
  if (part === 'text') return { text: await editedInEditor(text) };
  if (part === 'kind') {
    const choices = KINDS.map(({ name }) => ({ id: name, label: name }));
    const answer = await user.ask({ ...KIND_PROMPT, choices }, signal);
    return answer ? { kind: kindNameSchema.parse(choiceOf(answer)) } : {};
  }
  const answer = await user.ask(SCOPE_PROMPT, signal);
  return answer
    ? { scope: workspacePaths('The scope', globsIn(typedText(answer) ?? ''), cwd) }
    : {};
}

function noEditAfter(error: unknown): Partial<Plan> {
  if (!(error instanceof UsageError)) throw error;
  printLines([stderrStyle.yellow(error.message)], process.stderr);
  return {};
}

function editorCommand(): string | undefined {
  return process.stdin.isTTY ? process.env.VISUAL || process.env.EDITOR : undefined;
}

async function editedInEditor(text: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'proofloop-plan-'));
  const path = join(folder, 'plan.md');
  try {
    await writeFile(path, `${text}\n`);
    // As git does: the variable is a command line, which may have options of its own.
    const editor = spawn(`${editorCommand()} "${path}"`, { shell: true, stdio: 'inherit' });
    await once(editor, 'close');
    const edited = editor.exitCode === 0 ? (await readFile(path, 'utf8')).trim() : '';
    if (edited === '') throw new UsageError('The editor gave no plan, so the text is as it was.');
    return edited.replaceAll('\r\n', '\n');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
