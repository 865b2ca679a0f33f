import { type FileChange, sameVersion } from '../domain/files';
import type { RunState } from '../domain/state';

/** Joins the steps that nobody else came between, and drops those that cancel out. */
export function netSteps(steps: readonly FileChange[]): FileChange[] {
  const joined: FileChange[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    const continues = last !== undefined && sameVersion(last.after, step.before);
    if (continues) joined.pop();
    const whole = continues ? { ...step, before: last.before } : step;
    if (!sameVersion(whole.before, whole.after)) joined.push(whole);
  }
  return joined;
}

/** What the run changed itself, or in the mode `check`, all that it judges. */
export function changedFiles(state: RunState): string[] {
  if (state.mode === 'check') return judgedChanges(state).map(({ path }) => path);
  const edited = [...state.edits].filter(([, steps]) => netSteps(steps).length > 0);
  return edited.map(([path]) => path).sort();
}

/** How the files differ from the base: now, or else when they were last compared. */
export function judgedChanges({ comparisons, snapshot }: RunState): FileChange[] {
  const comparison = comparisons.get(snapshot) ?? [...comparisons.values()].at(-1);
  return comparison?.changes ?? [];
}
