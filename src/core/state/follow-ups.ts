import type { EventOf } from '../domain/events';
import type { MutableRunState, RunState, VersionOfProject } from '../domain/state';
import { changedFiles } from './changed-files';

/** The files as the run found them. Unlike the base of a follow-up, no model wrote any of them. */
export function originOf({ followUps, base, baseEnvironment }: RunState): VersionOfProject {
  return followUps[0]?.earlierBase ?? { snapshot: base, environment: baseEnvironment };
}

export function editCount({ edits }: RunState): number {
  return [...edits.values()].reduce((sum, steps) => sum + steps.length, 0);
}

export function addFollowUp(state: MutableRunState, event: EventOf<'followed-up'>): void {
  state.followUps.push({
    text: event.text,
    earlierBase: { snapshot: state.base, environment: state.baseEnvironment },
    earlierVerified: state.verified,
    earlierFiles: changedFiles(state),
    earlierIgnored: [...state.ignoredBefore.keys()],
    editCount: editCount(state),
  });
  state.verified = undefined;
  state.stop = undefined;
  moveBase(state, { snapshot: event.base, environment: event.environment });
}

export function dropFollowUp(state: MutableRunState): void {
  const followUp = state.followUps.pop();
  if (!followUp) return;
  state.verified = followUp.earlierVerified;
  moveBase(state, followUp.earlierBase);
}

export function moveBase(state: MutableRunState, base: VersionOfProject): void {
  state.base = base.snapshot;
  state.baseEnvironment = base.environment;
  state.comparisons.clear();
}
