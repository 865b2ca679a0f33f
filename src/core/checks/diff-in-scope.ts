import type { ComparedChange } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { counted, listedNames, quoted } from '../util/wording';
import { isProtected, isSecret, matchesAny } from '../policy';
import { changedFiles } from '../state';
import { finding, unlessWaived } from './findings';
import { type Outcome, STALE } from './requests';
import type { Rule } from './rule';

/** With no scope, all that is not protected or secret. With one, what it names, and the ordinary test files. */
export function isInScope(
  scope: string[],
  { path, testPath }: { path: string; testPath: boolean },
): boolean {
  if (scope.length > 0 && matchesAny(path, scope)) return true;
  return (scope.length === 0 || testPath) && !isProtected(path) && !isSecret(path);
}

export const diffInScope: Rule = {
  id: 'diff-in-scope',
  title: 'The diff is in scope',
  judge: judgeDiffInScope,
};

function judgeDiffInScope(state: RunState): Outcome {
  const comparison = state.comparisons.get(state.snapshot);
  if (!comparison)
    return state.stop ? STALE : { status: 'pending', detail: 'Judged when the run finishes.' };
  const { scope } = state.options;
  const own = new Set(changedFiles(state));
  const changes = comparison.changes.filter(({ path }) => own.has(path));
  const changed = `${counted(changes.length, 'file')} changed`;

  if (state.mode === 'check' && scope.length === 0) {
    const guarded = changes.map(({ path }) => path).filter(isProtected);
    return {
      status: 'pass',
      detail: `${changed}, and no scope was given.${guarded.length > 0 ? ` Protected files among them: ${listedNames(guarded, 20)}.` : ''}`,
    };
  }
  // A standing approval never widens a scope, even one that was given later.
  const isApproved = ({ path, testPath }: ComparedChange): boolean =>
    scope.length === 0 || testPath
      ? state.approvedPaths.has(path)
      : state.approvedPaths.get(path) === 'user';
  const outside = changes.filter((change) => !isInScope(scope, change) && !isApproved(change));
  if (outside.length === 0)
    return {
      status: 'pass',
      detail: changes.length === 0 ? 'No file changed.' : `${changed}, in scope or approved.`,
    };

  const what = scope.length > 0 ? 'outside the scope' : 'protected';
  const findings = outside.map(({ path, after }) =>
    finding(
      state,
      {
        kind: 'out-of-scope',
        summary: `${quoted(path)} is ${what}, and changed without approval.`,
        files: [path],
      },
      [path, after?.hash],
    ),
  );
  const detail = `Changed without approval, and ${what}: ${listedNames(
    outside.map(({ path }) => path),
    10,
  )}.`;
  return unlessWaived(
    {
      status: 'fail',
      detail,
      remedy: {
        action: 'Put these files back as they were.',
        userDecidesIf: 'the task needs the change',
      },
    },
    findings,
  );
}
