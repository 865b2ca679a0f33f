// Which command runs a workspace's tests: the one that is found, or the one that the user names.
import type { RunOptions } from '../domain/options';
import type { Host } from '../domain/ports';
import { choiceOf, type Prompt, typedText } from '../domain/prompts';
import { secretsOf } from '../evidence';
import { type CommandTrial, faultOfTestCommand } from '../evidence/try-command';
import { redact } from '../policy';
import { withholdFromChildren } from '../process';
import { findTestCommand } from '../runners';
import { quoted } from '../util/wording';
import { interruptIdleWork } from './idle-work';
import { mergeOptions } from './options';
import { lockWorkspace, openHandle, type WorkspaceHandle } from './workspace-handle';

/** `null`: the project has no tests. */
type TestCommand = string | null;

interface ChangeRequest {
  root: string;
  options: Partial<RunOptions>;
  signal: AbortSignal;
}

const NO_TESTS = { id: 'none', label: 'This project has no tests' };
const USE_ANYWAY = { id: 'anyway', label: 'Use it anyway' };
const CANCEL = { id: 'cancel', label: 'Cancel' };
const FIRST_PROMPT: Prompt = {
  kind: 'test-command',
  title: 'How are the tests of this project run?',
  detail: 'No test command was found. Without tests a change can be made, but not verified.',
  choices: [NO_TESTS],
  textHint: 'The test command',
};

/** The user is asked once, where none is found. To be called under the lock. */
export async function chooseTestCommand(trial: CommandTrial): Promise<TestCommand> {
  const known = await knownTestCommand(trial);
  if (known !== undefined) return known;
  return (await askAndRemember(trial, FIRST_PROMPT)) ?? null;
}

async function knownTestCommand({
  store,
  workspace,
}: WorkspaceHandle): Promise<TestCommand | undefined> {
  const found = (await findTestCommand(workspace.root))?.command;
  const { testCommand, testCommandReplaces } = await store.memory();
  return testCommand !== undefined && testCommandReplaces === found ? testCommand : found;
}

/** Asks for another command, for all later runs too. Undefined if the user gave none. */
export async function changeTestCommand(
  host: Host,
  { root, options: given, signal }: ChangeRequest,
): Promise<TestCommand | undefined> {
  const options = mergeOptions({}, given);
  const handle = await openHandle(host, root);
  const lock = await lockWorkspace(handle);
  try {
    await interruptIdleWork(handle.workspace.root);
    const present = options.testCommand ?? (await knownTestCommand(handle));
    const prompt = promptToChange(present ?? undefined);
    return await askAndRemember({ ...handle, host, options, signal }, prompt);
  } finally {
    await lock.release();
  }
}

function promptToChange(present: string | undefined): Prompt {
  const inUse = present ? `${quoted(present)} is in use.` : 'No test command is in use.';
  const detail = `${inUse} Yours is tried in a copy, and then remembered for this folder.`;
  return { ...FIRST_PROMPT, detail, choices: [CANCEL], textDraft: present };
}

async function askAndRemember(
  trial: CommandTrial,
  prompt: Prompt,
): Promise<TestCommand | undefined> {
  const testCommand = await askUntilItRuns(trial, prompt);
  if (testCommand === undefined) return undefined;
  const found = await findTestCommand(trial.workspace.root);
  await trial.store.remember(() => ({ testCommand, testCommandReplaces: found?.command }));
  return testCommand;
}

async function askUntilItRuns(
  trial: CommandTrial,
  first: Prompt,
): Promise<TestCommand | undefined> {
  const { host, signal } = trial;
  let prompt = first;
  for (;;) {
    const answer = await host.user?.ask(prompt, signal);
    if (choiceOf(answer) === NO_TESTS.id) return null;
    if (choiceOf(answer) === USE_ANYWAY.id) return prompt.textDraft;
    const command = typedText(answer)?.trim();
    if (!command) return undefined;

    withholdFromChildren(host.secrets?.() ?? []);
    const fault = await faultOfTestCommand(trial, command);
    if (fault === undefined) return command;
    const detail = redact(fault, secretsOf(host));
    prompt = { ...first, detail, choices: [USE_ANYWAY, ...first.choices], textDraft: command };
  }
}
