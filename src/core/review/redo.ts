import { UsageError } from '../domain/errors';
import { type FileChange, presenceOf, sameVersion } from '../domain/files';
import type { LeftFile, UndoResult } from '../domain/review';
import type { RunState, UndoStep } from '../domain/state';
import { leftTurns, presentTurns } from '../state';
import { addChange } from './add-change';
import type { ReviewContext } from './context';
import {
  type Contents,
  contentsAs,
  contentsOf,
  type FileOnDisk,
  loadDocument,
  readDocument,
} from './document';
import { followEdit } from './follow-edit';
import { restore, resultOf, saveFirst, storeRewrite } from './restore';
import { holdsUsersWork, isPresent, linesWithout } from './trace';

/**
 * Reverses the newest undo of which anything can be brought back. A file that cannot stays on the
 * stack, and does not hold up the others. To be called under the lock.
 */
export async function redo(run: ReviewContext): Promise<UndoResult> {
  const steps = run.log.state.redoStack.toReversed();
  if (steps.length === 0) throw new UsageError(whyNothingToRedo(run.log.state));
  const left: LeftFile[] = [];
  for (const step of steps) {
    const movesConversation = step.wentBack !== undefined;
    const restored = await redoStep(run, step, left);
    if (movesConversation) {
      return { ...resultOf(restored, left), turn: presentTurns(run.log.state).at(-1)?.number };
    }
    if (restored.length > 0) return resultOf(restored, left);
  }
  return resultOf([], left);
}

function whyNothingToRedo(state: RunState): string {
  return leftTurns(state).length > 0
    ? 'There is nothing to redo. To return to a turn that was left, go back to that turn.'
    : 'Nothing of this run has been undone, so there is nothing to redo.';
}

/** Adds to `left`. The older steps of a file that is left wait for its newer one. */
async function redoStep(run: ReviewContext, step: UndoStep, left: LeftFile[]): Promise<string[]> {
  const waiting = new Set(left.map(({ path }) => path));
  const undone = step.changes.filter(({ path }) => !waiting.has(path));
  await saveFirst(
    run,
    undone.map(({ path }) => path),
  );

  const reversals = new Map<string, FileChange | undefined>();
  for (const change of undone) {
    const reversal = await reverse(run, change);
    if (typeof reversal === 'string') left.push({ path: change.path, reason: reversal });
    else reversals.set(change.path, reversal);
  }
  const findChanges = (): FileChange[] => [...reversals.values()].flatMap((change) => change ?? []);
  for (const path of await run.workspace.blockedAmong(findChanges().map(presenceOf))) {
    left.push({ path, reason: 'blocked' });
    reversals.delete(path);
  }

  const changes = findChanges();
  const paths = [...reversals.keys()];
  if (paths.length > 0 || step.wentBack) {
    await restore(run, { changes, redoes: { undo: step.number, paths } });
  }
  return changes.map(({ path }) => path).sort();
}

/** Undefined if it is all back already. */
async function reverse(
  run: ReviewContext,
  undone: FileChange,
): Promise<FileChange | LeftFile['reason'] | undefined> {
  const { path, before, after } = undone;
  const file = await readDocument(run.workspace, path);
  if (sameVersion(file.version, before)) return undefined;
  if (before && !(await run.workspace.canRestore(before))) return 'not-stored';

  // Where the file is missing nothing is in the way, so moving it aside settles any conflict.
  const isExact = file.version === null || sameVersion(file.version, after);
  const wanted = isExact ? contentsAs(before) : await merged(run, undone, file);
  if (!wanted) return 'conflict';
  const change = await storeRewrite(run, { path, present: file.version, wanted });
  if (!change) return 'not-stored';
  return sameVersion(change.before, change.after) ? undefined : change;
}

/** The file without what the undo did to it. Undefined if the same lines have changed since. */
export async function merged(
  { workspace }: ReviewContext,
  { before, after }: FileChange,
  { document }: FileOnDisk,
): Promise<Contents | undefined> {
  const start = { document: await loadDocument(workspace, before), hunks: [] };
  const options = { owner: 'run', throughKept: false } as const;
  const undone = addChange(start, await loadDocument(workspace, after), options);
  const hunks = followEdit(undone, document).hunks.filter(isPresent);
  return hunks.some(holdsUsersWork) ? undefined : contentsOf(linesWithout(document, hunks));
}
