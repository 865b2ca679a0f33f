// Which files an undo can take back and which must stay, whatever hunks it is after.
import { isAscii, isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { type FileChange, sameVersion } from '../domain/files';
import type { LeftFile, TakenHunk, UndoResult } from '../domain/review';
import type { HistoryEntry } from '../domain/state';
import type { ReviewContext } from './context';
import { type Contents, contentsOf } from './document';
import type { Moves } from './moves';
import { type TracedFile, traceFile } from './replay';
import { resultOf, type Rewrite, saveFirst, storeRewrite } from './restore';
import { holdsUsersWork, isPresent, linesWithout, type TracedHunk } from './trace';

export interface FileUndo extends Rewrite {
  taken: TakenHunk[];
  /** Nothing of the run will be left in the file. */
  clears: boolean;
}

/** What one kind of undo is after. */
export interface Planner {
  paths: string[];
  moves: Moves;
  /** Undefined if there is nothing to take. It is also asked for the old names of moved files. */
  planFile(path: string): Promise<FileUndo | 'conflict' | undefined>;
}

/** Both sides of each change are in the store, and no file has been written. */
interface StoredPlan {
  changes: FileChange[];
  cleared: string[];
  result: UndoResult;
}

/** Each file that the undo concerns is in one of the two maps. */
interface Plan {
  undos: Map<string, FileUndo>;
  left: Map<string, LeftFile['reason']>;
  /** For each file, those that must come back if it is to go. */
  origins: Map<string, Set<string>>;
}

export async function previewPlan(run: ReviewContext, planner: Planner): Promise<UndoResult> {
  const plan = await makePlan(run, planner);
  await leaveWhatCannotGoBack(run, plan);
  return describe(plan);
}

export async function storePlan(run: ReviewContext, planner: Planner): Promise<StoredPlan> {
  const plan = await planOnSavedFiles(run, planner);
  const stored: FileChange[] = [];
  for (const fileUndo of plan.undos.values()) {
    const change = await storeRewrite(run, fileUndo);
    if (change) stored.push(change);
    else leave(plan, fileUndo.path, 'not-stored');
  }
  await leaveWhatCannotGoBack(run, plan);

  const changes = stored.filter(({ path }) => plan.undos.has(path));
  const cleared = [...plan.undos.values()].filter(({ clears }) => clears).map(({ path }) => path);
  return { changes, cleared, result: describe(plan) };
}

async function planOnSavedFiles(run: ReviewContext, planner: Planner): Promise<Plan> {
  const paths: string[] = [];
  for (const path of planner.paths) {
    paths.push(path, ...(await planner.moves.originsOf(path)).paths);
  }
  await saveFirst(run, paths);
  return makePlan(run, planner);
}

async function makePlan(run: ReviewContext, planner: Planner): Promise<Plan> {
  const plan: Plan = { undos: new Map(), left: new Map(), origins: new Map() };
  const paths = new Set(planner.paths);
  // The loop also visits the old names of moved files, which it adds.
  for (const path of paths) {
    const fileUndo = await planner.planFile(path);
    if (fileUndo === 'conflict') plan.left.set(path, 'conflict');
    if (fileUndo === 'conflict' || !fileUndo) continue;

    const origins = await planner.moves.originsOf(path);
    const takesUnknown = fileUndo.taken.some(({ owner }) => owner === 'unknown');
    if (takesUnknown && origins.isUnseen) {
      plan.left.set(path, 'moved');
      continue;
    }
    plan.undos.set(path, fileUndo);
    if (!takesUnknown) continue;
    plan.origins.set(path, origins.paths);
    for (const origin of origins.paths) {
      if (wasRemoved(run, origin)) paths.add(origin);
    }
  }
  return plan;
}

function wasRemoved({ log }: ReviewContext, path: string): boolean {
  const history = log.state.histories.get(path) ?? [];
  return history.some((entry) => entry.type === 'changed' && entry.change.after === null);
}

/** The file with these hunks taken back. Undefined if that changes nothing. */
export function withoutHunks(
  file: TracedFile,
  hunks: TracedHunk[],
  history: readonly HistoryEntry[],
): Contents | 'conflict' | undefined {
  if (hunks.some(holdsUsersWork)) return 'conflict';
  const lines = linesWithout(file.document, hunks);
  if (isDeepStrictEqual(lines, file.document)) return undefined;
  const wanted = contentsOf(lines);
  return !wanted || mixesEncodings(file, wanted, history) ? 'conflict' : wanted;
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
