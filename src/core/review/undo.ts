import { isAscii, isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { type FileChange, sameVersion } from '../domain/files';
import type { FileSelection, LeftFile, TakenHunk, UndoRequest, UndoResult } from '../domain/review';
import type { HistoryEntry } from '../domain/state';
import type { ReviewContext } from './context';
import { type Contents, contentsOf } from './document';
import { lineOf } from './listing';
import { Moves } from './moves';
import { type TracedFile, traceFile } from './replay';
import { restore, resultOf, type Rewrite, saveFirst, storeRewrite } from './restore';
import { selectedFiles } from './selection';
import { holdsUsersWork, isPresent, linesWithout } from './trace';

interface FileUndo extends Rewrite {
  taken: TakenHunk[];
  /** Nothing of the run will be left in the file. */
  clears: boolean;
}

/** Each file that the undo concerns is in one of the two maps. */
interface Plan {
  undos: Map<string, FileUndo>;
  left: Map<string, LeftFile['reason']>;
  /** For each file, those that must come back if it is to go. */
  origins: Map<string, Set<string>>;
}

export async function previewUndo(run: ReviewContext, request: UndoRequest): Promise<UndoResult> {
  const plan = await planUndo(run, request);
  await leaveWhatCannotGoBack(run, plan);
  return describe(plan);
}

/** To be called under the lock. */
export async function undo(run: ReviewContext, request: UndoRequest): Promise<UndoResult> {
  const plan = await planOnSavedFiles(run, request);
  const stored: FileChange[] = [];
  for (const fileUndo of plan.undos.values()) {
    const change = await storeRewrite(run, fileUndo);
    if (change) stored.push(change);
    else leave(plan, fileUndo.path, 'not-stored');
  }
  await leaveWhatCannotGoBack(run, plan);

  const changes = stored.filter(({ path }) => plan.undos.has(path));
  const cleared = [...plan.undos.values()].filter(({ clears }) => clears).map(({ path }) => path);
  if (changes.length > 0) await restore(run, { changes, cleared });
  return describe(plan);
}

async function planOnSavedFiles(run: ReviewContext, request: UndoRequest): Promise<Plan> {
  const moves = new Moves(run);
  const paths: string[] = [];
  for (const { path } of selectedFiles(run.log.state, request)) {
    paths.push(path, ...(await moves.originsOf(path)).paths);
  }
  await saveFirst(run, paths);
  return planUndo(run, request, moves);
}

async function planUndo(
  run: ReviewContext,
  { includeKept = false, ...request }: UndoRequest,
  moves = new Moves(run),
): Promise<Plan> {
  const plan: Plan = { undos: new Map(), left: new Map(), origins: new Map() };
  const selections = new Map(selectedFiles(run.log.state, request).map((one) => [one.path, one]));
  // The loop also visits the old names of moved files, which it adds.
  for (const [path, selection] of selections) {
    const fileUndo = await planFile(run, selection, includeKept);
    if (fileUndo === 'conflict') plan.left.set(path, 'conflict');
    if (fileUndo === 'conflict' || !fileUndo) continue;

    const origins = await moves.originsOf(path);
    const takesUnknown = fileUndo.taken.some(({ owner }) => owner === 'unknown');
    if (takesUnknown && origins.isUnseen) {
      plan.left.set(path, 'moved');
      continue;
    }
    plan.undos.set(path, fileUndo);
    if (!takesUnknown) continue;
    plan.origins.set(path, origins.paths);
    for (const origin of origins.paths) {
      if (!selections.has(origin) && wasRemoved(run, origin)) {
        selections.set(origin, { path: origin });
      }
    }
  }
  return plan;
}

function wasRemoved({ log }: ReviewContext, path: string): boolean {
  const history = log.state.histories.get(path) ?? [];
  return history.some((entry) => entry.type === 'changed' && entry.change.after === null);
}

/** Undefined if there is nothing to take. */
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
  if (chosen.length === 0) return undefined;
  if (chosen.some(holdsUsersWork)) return 'conflict';

  const lines = linesWithout(file.document, chosen);
  if (isDeepStrictEqual(lines, file.document)) return undefined;
  const wanted = contentsOf(lines);
  if (!wanted || mixesEncodings(file, wanted, history)) return 'conflict';
  const taken = chosen.map((hunk) => {
    const { id, owner, kept } = hunk;
    return { path, id, line: lineOf(hunk), owner, kept };
  });
  const clears = chosen.length === present.length && (throughKept || !hasKept);
  return { path, present: file.version, wanted, taken, clears };
}

/** The user has converted the file to UTF-8, and the old lines are in another encoding. */
function mixesEncodings(
  file: TracedFile,
  wanted: Contents,
  history: readonly HistoryEntry[],
): boolean {
  if (wanted.type !== 'text' || isUtf8(wanted.bytes)) return false;
  const isAsLeft = history.some(
    (entry) => 'change' in entry && sameVersion(entry.change.after, file.version),
  );
  const present = contentsOf(file.document);
  if (isAsLeft || present?.type !== 'text') return false;
  return isUtf8(present.bytes) && !isAscii(present.bytes);
}

/** A file that stays can be in the way of another, or be the one that another came from. */
async function leaveWhatCannotGoBack(run: ReviewContext, plan: Plan): Promise<void> {
  await leaveUnstored(run, plan);
  let planned: number;
  do {
    planned = plan.undos.size;
    await leaveBlocked(run, plan);
    await leaveMoved(run, plan);
  } while (plan.undos.size < planned);
}

async function leaveUnstored(run: ReviewContext, plan: Plan): Promise<void> {
  // A moved file is its own old version.
  const onDisk = new Set([...plan.undos.values()].map(({ present }) => present?.hash));
  for (const { path, wanted } of plan.undos.values()) {
    if (wanted.type !== 'opaque' || onDisk.has(wanted.version.hash)) continue;
    if (!(await run.workspace.canRestore(wanted.version))) leave(plan, path, 'not-stored');
  }
}

async function leaveBlocked({ workspace }: ReviewContext, plan: Plan): Promise<void> {
  const steps = [...plan.undos.values()].map(({ path, present, wanted }) => ({
    path,
    exists: present !== null,
    willExist: wanted.type !== 'missing',
  }));
  for (const path of await workspace.blockedAmong(steps)) leave(plan, path, 'blocked');
}

async function leaveMoved(run: ReviewContext, plan: Plan): Promise<void> {
  for (const [path, origins] of plan.origins) {
    if (!plan.undos.has(path)) continue;
    for (const origin of origins) {
      if (await staysAway(run, plan, origin)) leave(plan, path, 'moved');
    }
  }
}

/** A deletion that was kept does not come back either. */
async function staysAway(run: ReviewContext, plan: Plan, path: string): Promise<boolean> {
  if (plan.undos.has(path)) return false;
  if (plan.left.has(path)) return true;
  const { version, hunks } = await traceFile(run, path);
  return version === null && hunks.some(isPresent);
}

function leave(plan: Plan, path: string, reason: LeftFile['reason']): void {
  plan.undos.delete(path);
  plan.left.set(path, reason);
}

function describe({ undos, left }: Plan): UndoResult {
  return resultOf(
    [...undos.keys()].sort(),
    [...left].sort(([a], [b]) => (a < b ? -1 : 1)).map(([path, reason]) => ({ path, reason })),
    [...undos.values()].flatMap(({ taken }) => taken),
  );
}
