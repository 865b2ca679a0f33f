import type { FileSelection, UndoRequest, UndoResult } from '../domain/review';
import type { ReviewContext } from './context';
import { lineOf } from './listing';
import { Moves } from './moves';
import { type FileUndo, type Planner, previewPlan, storePlan, withoutHunks } from './plan';
import { traceFile } from './replay';
import { restore } from './restore';
import { selectedFiles } from './selection';
import { isPresent } from './trace';

export function previewUndo(run: ReviewContext, request: UndoRequest): Promise<UndoResult> {
  return previewPlan(run, plannerFor(run, request));
}

/** To be called under the lock. */
export async function undo(run: ReviewContext, request: UndoRequest): Promise<UndoResult> {
  const { changes, cleared, result } = await storePlan(run, plannerFor(run, request));
  if (changes.length > 0) await restore(run, { changes, cleared });
  return result;
}

function plannerFor(run: ReviewContext, { includeKept = false, ...request }: UndoRequest): Planner {
  const selections = new Map(selectedFiles(run.log.state, request).map((one) => [one.path, one]));
  return {
    paths: [...selections.keys()],
    moves: new Moves(run),
    planFile: (path) => planFile(run, selections.get(path) ?? { path }, includeKept),
  };
}

async function planFile(
  run: ReviewContext,
  { path, hunks: ids }: FileSelection,
  includeKept: boolean,
): Promise<FileUndo | 'conflict' | undefined> {
  const history = run.log.state.histories.get(path) ?? [];
  const hasKept = history.some(({ type }) => type === 'kept' || type === 'kept-as-in');
  const throughKept = hasKept && includeKept && !ids;
  const file = await traceFile(run, path, throughKept);
  const present = file.hunks.filter(isPresent);
  const chosen = present.filter(
    ({ id, kept }) => (includeKept || !kept) && (ids?.includes(id) ?? true),
  );
  const wanted = withoutHunks(file, chosen, history);
  if (!wanted || wanted === 'conflict') return wanted;
  const taken = chosen.map((hunk) => {
    const { id, owner, kept } = hunk;
    return { path, id, line: lineOf(hunk), owner, kept };
  });
  const clears = chosen.length === present.length && (throughKept || !hasKept);
  return { path, present: file.version, wanted, taken, clears };
}
