import { isInScope } from '../checks';
import { type FileChange, sameVersion } from '../domain/files';
import type { RunState } from '../domain/state';
import { isProtected, isSecret } from '../policy';
import { isTestPath } from '../project';
import { listed } from '../util/wording';
import { type Approval, approve } from './approval';
import { firstNameOf, movesAmong } from './moves';
import { namedEncoding } from './named-encoding';
import { patchesOf } from './patches';
import type { ToolContext } from './tool';

export interface EditApproval {
  approval: Approval;
  risky: boolean;
}

/** Gets approval for the changes if they need it, or throws the denial. */
export async function approveEdit(
  context: ToolContext,
  changes: FileChange[],
): Promise<EditApproval> {
  const { run } = context;
  const { state } = run.log;
  const { scope, askBeforeEdits } = state.options;
  const moved = new Set(movesAmong(changes).map(({ from }) => from));
  const risks = changes.flatMap((change) => riskOf(change, moved.has(change.path), state) ?? []);
  const risky = risks.length > 0;
  if (!risky && !askBeforeEdits) return { approval: 'not-needed', risky };

  const paths = changes.map(({ path }) => path);
  const verb = changes.every(({ after }) => after === null) ? 'Delete' : 'Change';
  const approval = await approve(context, {
    title: `${verb} ${listed(paths, 3)}?`,
    reason: risky ? risks.join(' ') : 'You asked to see each edit first.',
    patches: await patchesOf(run.workspace, changes, (path) => namedEncoding(run, path)),
    onlyInPerson: askBeforeEdits || paths.some((path) => widensScope(path, scope)),
    risky,
  });
  return { approval, risky };
}

/** Why the change needs approval, as a sentence. */
function riskOf(change: FileChange, isMoved: boolean, state: RunState): string | undefined {
  const { path } = change;
  const { scope } = state.options;
  const isDeletion = change.after === null;
  if (isDeletion && isRunsOwnFile(change, state)) return undefined;
  if (widensScope(path, scope)) return `${path} is outside the scope (${listed(scope)}).`;
  if (isSecret(path)) return `${path} may hold secrets.`;
  if (isProtected(path)) return `${path} is a protected file.`;
  if (!isDeletion || isMoved) return undefined;
  const why = wasCreatedByRun(path, state)
    ? 'it was changed outside this run'
    : 'this run did not create it';
  return `${path} would be deleted, and ${why}.`;
}

/** The run created the file, and nobody else has changed it since. */
function isRunsOwnFile({ path, before }: FileChange, state: RunState): boolean {
  const edits = state.edits.get(path) ?? [];
  const isAsLeft = sameVersion(edits.at(-1)?.after ?? null, before);
  const names = new Set([path, firstNameOf(path, state)]);
  const isUnbroken = [...names].every((name) => followOneAnother(state.edits.get(name) ?? []));
  return isAsLeft && isUnbroken && wasCreatedByRun(path, state);
}

function wasCreatedByRun(path: string, state: RunState): boolean {
  return state.edits.get(firstNameOf(path, state))?.[0]?.before === null;
}

/** What lies between two edits is the user's. */
function followOneAnother(edits: readonly FileChange[]): boolean {
  return edits
    .slice(1)
    .every(({ before }, index) => sameVersion(edits[index]?.after ?? null, before));
}

function widensScope(path: string, scope: string[]): boolean {
  return scope.length > 0 && !isTestPath(path) && !isInScope(scope, { path, testPath: false });
}
