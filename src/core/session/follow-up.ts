// A message to a verified run is a new claim. The proof of the earlier one says nothing about it.
import type { RunRequest } from '../domain/session';
import type { RunState, VersionOfProject } from '../domain/state';
import { environmentOf, type RunContext } from '../evidence';
import { changedFiles, editCount, wasVerifiedUndone } from '../state';
import { isVerified, resultOf } from './result';

const NEW_CLAIM =
  'What the user says next is a new task. It is judged against the files as they were verified, so it needs a change and a proof of its own. If it is only a question, finish with kind answer.';

/** Moves the base if this message follows a verified claim. To be called before it is sent. */
export async function beginFollowUp(
  run: RunContext,
  { message = '', strengthens }: RunRequest,
): Promise<boolean> {
  if (run.log.state.mode !== 'fix' || message.trim() === '') return false;
  dropAnsweredFollowUp(run);
  const base = await baseOfFollowUp(run);
  if (!base) return false;
  const { snapshot, environment } = base;
  const { outcome } = resultOf(run.log.state);
  run.log.record({
    type: 'followed-up',
    text: message.trim(),
    base: snapshot,
    environment,
    strengthens,
    earlierOutcome: isVerified(outcome) ? outcome : undefined,
  });
  return true;
}

export function announceFollowUp({ log }: RunContext): void {
  log.record({ type: 'message', from: 'harness', text: NEW_CLAIM });
}

/** A follow-up that was only a question has made no claim, so the earlier one is the run's again. */
export function dropAnsweredFollowUp({ log }: RunContext): void {
  const { stop, followUps } = log.state;
  const hasNoEdit = followUps.at(-1)?.editCount === editCount(log.state);
  if (stop?.answered && hasNoEdit) log.record({ type: 'follow-up-dropped' });
}

async function baseOfFollowUp({
  log,
  workspace,
}: RunContext): Promise<VersionOfProject | undefined> {
  const { state } = log;
  if (wasBaseUndone(state)) {
    const snapshot = await workspace.snapshot();
    return { snapshot, environment: await environmentOf(workspace, state.options.carry) };
  }
  if (state.verified) return state.verified;
  // A journal of release 0.1.0 does not say what it verified.
  return resultOf(state).verdict === 'verified' ? state : undefined;
}

/** Work that the user has taken back is nothing to measure a change against. */
function wasBaseUndone(state: RunState): boolean {
  const { verified, redoStack, followUps } = state;
  if (verified) return wasVerifiedUndone(state);
  return followUps.length > 0 && redoStack.length > 0 && changedFiles(state).length === 0;
}
