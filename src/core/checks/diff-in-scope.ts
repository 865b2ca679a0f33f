import type { Finding } from '../domain/checks';
import type { ComparedChange } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { isProtected, isSecret, matchesAny } from '../policy';
import { changedFiles } from '../state';
import { counted, listedNames, quoted } from '../util/wording';
import { identityOf, pathsOf } from './changes';
import { finding, unlessWaived } from './findings';
import { comparisonOf } from './requests';
import { notCompared, type Outcome, type Rule } from './rule';

/** Every file that the run changed is one that it was allowed to change. */
export const diffInScope: Rule = { id: 'diff-in-scope', title: 'The diff is in scope', judge };

function judge(state: RunState): Outcome {
  const comparison = comparisonOf(state);
  if (!comparison) return notCompared(state);
  const { scope } = state.options;
  const changedByRun = new Set(changedFiles(state));
  const changes = comparison.changes.filter(({ path }) => changedByRun.has(path));
  if (state.mode === 'check' && scope.length === 0) return withoutScope(changes);

  const outside = changes.filter(
    (change) => !isInScope(scope, change) && !isApproved(state, change),
  );
  if (outside.length > 0) return outOfScope(state, outside);
  if (changes.length === 0) return { status: 'pass', detail: 'No file changed.' };
  return {
    status: 'pass',
    detail: `${counted(changes.length, 'file')} changed, in scope or approved.`,
  };
}

/** A scope holds what it names, and the ordinary test files. With none, every ordinary file is in. */
export function isInScope(
  scope: string[],
  { path, testPath }: Pick<ComparedChange, 'path' | 'testPath'>,
): boolean {
  const isOrdinary = !isProtected(path) && !isSecret(path);
  if (scope.length === 0) return isOrdinary;
  return matchesAny(path, scope) || (testPath && isOrdinary);
}

function isApproved(state: RunState, { path, testPath }: ComparedChange): boolean {
  const approver = state.approvedPaths.get(path);
  // A standing approval never widens a scope, even one that was given later.
  const widensScope = state.options.scope.length > 0 && !testPath;
  return widensScope ? approver === 'user' : approver !== undefined;
}

/** Somebody else made the change, and asked no approval. Protected files are only pointed out. */
function withoutScope(changes: ComparedChange[]): Outcome {
  const detail = `${counted(changes.length, 'file')} changed, and no scope was given.`;
  const protectedFiles = pathsOf(changes).filter(isProtected);
  if (protectedFiles.length === 0) return { status: 'pass', detail };
  return {
    status: 'pass',
    detail: `${detail} Protected files among them: ${listedNames(protectedFiles, 20)}.`,
  };
}

function outOfScope(state: RunState, outside: ComparedChange[]): Outcome {
  const reason = state.options.scope.length > 0 ? 'outside the scope' : 'protected';
  const findingFor = (change: ComparedChange): Finding =>
    finding(state, {
      kind: 'out-of-scope',
      summary: `${quoted(change.path)} is ${reason}, and changed without approval.`,
      files: [change.path],
      identity: identityOf(change),
    });
  const outcome: Outcome = {
    status: 'fail',
    detail: `Changed without approval, and ${reason}: ${listedNames(pathsOf(outside), 10)}.`,
    remedy: {
      action: 'Put these files back as they were.',
      userDecidesIf: 'the task needs the change',
    },
  };
  return unlessWaived(outcome, outside.map(findingFor));
}
