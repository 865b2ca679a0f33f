import type { EventOf } from '../domain/events';
import type { SnapshotId } from '../domain/files';
import type { FollowUp, MutableRunState, RunState, VersionOfProject } from '../domain/state';
import { changedFiles } from './changed-files';

/** The files as the run found them. Unlike the base of a follow-up, no model wrote any of them. */
export function originOf({ followUps, base, baseEnvironment }: RunState): VersionOfProject {
  return followUps[0]?.earlierBase ?? { snapshot: base, environment: baseEnvironment };
}

export function editCount({ edits }: RunState): number {
  return [...edits.values()].reduce((sum, steps) => sum + steps.length, 0);
}

export function addFollowUp(state: MutableRunState, event: EventOf<'followed-up'>): void {
  const changes = state.comparisons.get(state.verified?.snapshot ?? event.base)?.changes ?? [];
  restoreKind(state, state.followUps.at(-1));
  state.followUps.push({
    text: event.text,
    earlierBase: { snapshot: state.base, environment: state.baseEnvironment },
    earlierVerified: state.verified,
    earlierOutcome: event.earlierOutcome,
    earlierFiles: changedFiles(state),
    earlierIgnored: ignoredIn(state, event.base),
    earlierSource: changes.filter(({ inSource }) => inSource).map(({ path }) => path),
    interruptedKind: event.strengthens ? (state.options.kind ?? 'fix') : undefined,
    editCount: editCount(state),
  });
  if (event.strengthens) state.options = { ...state.options, kind: 'tests' };
  state.verified = undefined;
  state.stop = undefined;
  moveBase(state, { snapshot: event.base, environment: event.environment });
}

function ignoredIn({ verified, ignoredBefore }: RunState, base: SnapshotId): string[] {
  return verified?.snapshot === base ? verified.ignored : [...ignoredBefore.keys()];
}

export function dropFollowUp(state: MutableRunState): void {
  const followUp = state.followUps.pop();
  if (!followUp) return;
  state.verified = followUp.earlierVerified;
  moveBase(state, followUp.earlierBase);
  restoreKind(state, followUp);
  if (state.followUps.at(-1)?.interruptedKind) state.options = { ...state.options, kind: 'tests' };
}

function restoreKind(state: MutableRunState, ended: FollowUp | undefined): void {
  if (ended?.interruptedKind) state.options = { ...state.options, kind: ended.interruptedKind };
}

export function moveBase(state: MutableRunState, base: VersionOfProject): void {
  state.base = base.snapshot;
  state.baseEnvironment = base.environment;
  state.comparisons.clear();
}
