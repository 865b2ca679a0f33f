// The model may propose that its change is of another kind. Only the user can make it so.
import { testsPass } from '../checks';
import { type Check, PROOF_CHECK } from '../domain/checks';
import type { KindName } from '../domain/options';
import { choiceOf, type Prompt, typedText } from '../domain/prompts';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { kindNamed, kindOf } from '../kinds';
import { askUser } from '../tools';
import type { UserResponse } from './consult';

/** Another kind could mend a refused proof. It would not mend failing tests, or a lack of change. */
export function isWorthProposing(state: RunState, kind: KindName, obstacles: Check[]): boolean {
  const proof = obstacles.find(({ id }) => id === PROOF_CHECK);
  const suite = obstacles.find(({ id }) => id === testsPass.id);
  const testsFail = suite?.status === 'fail' && suite.findings === undefined;
  return kind !== kindOf(state).name && proof?.findings !== undefined && !testsFail;
}

export async function askForKind(
  run: RunContext,
  { kind, summary }: { kind: KindName; summary: string },
  signal: AbortSignal,
): Promise<UserResponse> {
  const { state } = run.log;
  const [proposed, present] = [kindNamed(kind).wording, kindOf(state).wording];
  const prompt: Prompt = {
    kind: 'change-kind',
    title: `Judge this as ${proposed.noun}, and not as ${present.noun}?`,
    detail: `It would be verified if ${proposed.proof}.`,
    modelSays: summary,
    choices: [
      { id: 'accept', label: `Judge it as ${proposed.noun}` },
      { id: 'reject', label: `It must be ${present.noun}` },
    ],
    textHint: 'Reject, and say what to do instead',
  };

  const answer = await askUser(run, prompt, signal);
  if (!answer) return { type: 'unchanged' };
  if (choiceOf(answer) !== 'accept') return { type: 'refused', text: typedText(answer) ?? '' };
  run.log.record({ type: 'configured', options: { ...state.options, kind } });
  return { type: 'changed' };
}
