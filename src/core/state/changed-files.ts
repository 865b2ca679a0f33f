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

/** What a fix changed itself, or all that a check judges. */
export function changedFiles(state: RunState): string[] {
  if (state.mode === 'check') {
    const comparison =
      state.comparisons.get(state.snapshot) ?? [...state.comparisons.values()].at(-1);
    return comparison?.changes.map(({ path }) => path) ?? [];
  }
  return [...state.edits]
    .filter(([, steps]) => netSteps(steps).length > 0)
    .map(([path]) => path)
    .sort();
}
