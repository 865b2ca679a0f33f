import { openFindings, opinionOf, unknownActions } from '../checks';
import type { Check, Finding } from '../domain/checks';
import type { FileChange } from '../domain/files';
import { choiceOf, type Prompt, typedText } from '../domain/prompts';
import type { Action, RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { askUser, namedEncoding, patchesOf, saveFirst } from '../tools';
import { waive } from './decisions';

export type UserResponse =
  /** The user saved, settled or waived something, so the checks may now say otherwise. */
  | { type: 'changed' }
  /** `text` is empty if they gave no reason. */
  | { type: 'refused'; text: string }
  | { type: 'unchanged' };

interface Consultation {
  /** The model's reasons. Absent where there is no model to hear a refusal. */
  plea?: string;
  signal: AbortSignal;
}

const SHOWN_PATCHES = 20;
const WHY_SAVE = 'The checks judge what is on disk, so they cannot pass while edits are unsaved.';
const TITLES: Record<Finding['kind'], string> = {
  'preexisting-failure': 'Accept failures that were there before?',
  'test-change': 'Accept this change to the tests?',
  'no-proof': 'Accept the change with no test to prove it?',
  shortcut: 'Accept what looks like a shortcut?',
  'out-of-scope': 'Accept changes outside the scope?',
  'second-opinion': 'Accept the change, though an independent test fails?',
  'weak-tests': 'Accept tests that miss these faults?',
  unavailable: 'Do without a check that cannot be made?',
};

/** Asks about what only the user can lift: unsaved files, then unknown outcomes, then findings. */
export async function consultUser(
  run: RunContext,
  obstacles: readonly Check[],
  consultation: Consultation,
): Promise<UserResponse> {
  const { unsaved } = run.log.state;
  if (unsaved.length > 0) {
    const stillUnsaved = await saveFirst(run, unsaved, WHY_SAVE, consultation.signal);
    return { type: stillUnsaved.length < unsaved.length ? 'changed' : 'unchanged' };
  }
  if (await settleUnknownActions(run, consultation.signal)) return { type: 'changed' };
  return askToWaive(run, openFindings(obstacles), consultation);
}

/** True if there were some, and the user settled them all. */
async function settleUnknownActions(run: RunContext, signal: AbortSignal): Promise<boolean> {
  const unknown = unknownActions(run.log.state);
  for (const action of unknown) {
    const status = choiceOf(await askUser(run, settlePrompt(action), signal));
    if (status !== 'done' && status !== 'failed') return false;
    run.log.record({ type: 'settled', id: action.call.id, status });
  }
  return unknown.length > 0;
}

function settlePrompt({ call, intent }: Action): Prompt {
  const paths = intent?.planned?.map(({ path }) => path) ?? [];
  return {
    kind: 'settle',
    title: 'Did this take effect?',
    detail: 'It was cut off before its end, and will not be run again without you.',
    command: intent?.command ?? `${call.name} ${paths.join(' ')}`,
    choices: [
      { id: 'done', label: 'It took effect' },
      { id: 'failed', label: 'It did not' },
      { id: 'later', label: 'I do not know yet' },
    ],
  };
}

/** All findings go on one card. */
async function askToWaive(
  run: RunContext,
  findings: Finding[],
  { plea, signal }: Consultation,
): Promise<UserResponse> {
  const [first] = findings;
  if (!first) return { type: 'unchanged' };
  const allAlike = findings.every(({ kind }) => kind === first.kind);
  const { state } = run.log;
  const behind = [...opinionTestsBehind(state, findings), ...changesBehind(state, findings)];
  const changes = behind.slice(0, SHOWN_PATCHES);
  const prompt: Prompt = {
    kind: 'waiver',
    title: allAlike ? TITLES[first.kind] : 'Accept these findings?',
    detail: findings.map(({ summary }) => summary).join('\n'),
    modelSays: plea || undefined,
    patches: await patchesOf(run.workspace, changes, (path) => namedEncoding(run, path)),
    choices: [
      { id: 'accept', label: 'Accept' },
      { id: 'reject', label: 'Reject' },
    ],
    textHint: plea === undefined ? undefined : 'Reject, and say what to do instead',
  };

  const answer = await askUser(run, prompt, signal);
  if (!answer) return { type: 'unchanged' };
  if (choiceOf(answer) !== 'accept') return { type: 'refused', text: typedText(answer) ?? '' };
  await waive(run, findings);
  return { type: 'changed' };
}

function opinionTestsBehind(state: RunState, findings: Finding[]): FileChange[] {
  const isDisputed = findings.some(({ kind }) => kind === 'second-opinion');
  return isDisputed ? (opinionOf(state)?.files ?? []) : [];
}

function changesBehind(state: RunState, findings: Finding[]): FileChange[] {
  const changes = state.comparisons.get(state.snapshot)?.changes ?? [];
  const paths = new Set(findings.flatMap(({ files }) => files));
  const named = changes.filter(({ path }) => paths.has(path));
  if (named.length > 0) return named;
  // A test can be weakened from outside its own file.
  const isAboutTests = findings.some(({ kind }) => kind === 'test-change');
  return isAboutTests ? changes.filter(({ inTests }) => inTests) : [];
}
