// Finds a file's hunks by replaying its history up to what is on disk. Nothing else is remembered.
import { type FileVersion, sameVersion } from '../domain/files';
import type { HistoryEntry, RunState } from '../domain/state';
import { addChange } from './add-change';
import type { ReviewContext, ReviewWorkspace } from './context';
import { type Document, loadDocument, readDocument } from './document';
import { followEdit } from './follow-edit';
import { isPresent, type Trace, type TracedHunk } from './trace';

export interface TracedFile extends Trace {
  path: string;
  version: FileVersion | null;
}

interface Replay {
  /** How many entries of the history it has taken in. */
  entries: number;
  /** Undefined before the first change. */
  version?: FileVersion | null;
  trace: Trace;
}

type History = readonly HistoryEntry[];

const START: Replay = { entries: 0, trace: { document: [], hunks: [] } };

/** A history only grows, so a replay can go on where the last one ended. */
const replays = new WeakMap<History, Replay>();

export async function hasPendingHunks(
  workspace: ReviewWorkspace,
  state: RunState,
  path: string,
): Promise<boolean> {
  const { hunks } = await traceHistory(workspace, path, state.histories.get(path) ?? [], false);
  return hunks.some((hunk) => isPresent(hunk) && !hunk.kept);
}

/** With `throughKept`, hunks reach back past what was kept, to the file without the run. */
export function traceFile(
  { log, workspace }: ReviewContext,
  path: string,
  throughKept = false,
): Promise<TracedFile> {
  return traceHistory(workspace, path, log.state.histories.get(path) ?? [], throughKept);
}

/** The file as the run last left it, with all of its hunks, whatever is on disk now. */
export function traceAsLeft({ log, workspace }: ReviewContext, path: string): Promise<Trace> {
  return replayHistory(workspace, log.state.histories.get(path) ?? [], true);
}

async function replayHistory(
  workspace: ReviewWorkspace,
  history: History,
  throughKept: boolean,
): Promise<Trace> {
  let replay = throughKept ? START : (replays.get(history) ?? START);
  for (const entry of history.slice(replay.entries)) {
    const next = await applyEntry(workspace, replay, entry, throughKept);
    replay = { ...next, entries: replay.entries + 1 };
  }
  if (!throughKept) replays.set(history, replay);
  return replay.trace;
}

async function traceHistory(
  workspace: ReviewWorkspace,
  path: string,
  history: History,
  throughKept: boolean,
): Promise<TracedFile> {
  const trace = await replayHistory(workspace, history, throughKept);
  const { version, document } = await readDocument(workspace, path);
  const { hunks } = followEdit(trace, document);
  if (!isOriginal(history, version)) return { path, version, document, hunks };
  // Among lines that repeat, a diff can still find a hunk where none can be.
  return { path, version, document, hunks: hunks.map((hunk) => ({ ...hunk, status: 'gone' })) };
}

/** Whether the file is as it was before the run first changed it. */
function isOriginal(history: History, version: FileVersion | null): boolean {
  const [first] = history;
  return first?.type === 'changed' && sameVersion(first.change.before, version);
}

async function applyEntry(
  workspace: ReviewWorkspace,
  replay: Replay,
  entry: HistoryEntry,
  throughKept: boolean,
): Promise<Omit<Replay, 'entries'>> {
  async function traceAt(version: FileVersion | null): Promise<Trace> {
    if (replay.version !== undefined && sameVersion(replay.version, version)) return replay.trace;
    const document = await loadDocument(workspace, version);
    return replay.trace.hunks.length > 0
      ? followEdit(replay.trace, document)
      : { document, hunks: [] };
  }

  if (entry.type === 'kept') return { ...replay, trace: withKept(replay.trace, entry.hunks) };
  if (entry.type === 'kept-as-in') {
    const { hunks } = entry.version === undefined ? replay.trace : await traceAt(entry.version);
    const ids = hunks.filter(isPresent).map(({ id }) => id);
    return { ...replay, trace: withKept(replay.trace, ids) };
  }

  const before = await traceAt(entry.change.before);
  const version = entry.change.after;
  const document = await loadDocument(workspace, version);
  if (entry.type === 'changed') {
    return { version, trace: addChange(before, document, { owner: entry.owner, throughKept }) };
  }
  return { version, trace: followRestore(before, document, throughKept) };
}

/** An undo can cut across a hunk where the run changed kept lines again. That is no user's edit. */
function followRestore(before: Trace, document: Document, throughKept: boolean): Trace {
  const { hunks } = followEdit(before, document);
  const wasCut = (hunk: TracedHunk, index: number): boolean =>
    hunk.status === 'edited' && before.hunks[index]?.status === 'intact';
  if (throughKept && hunks.some(wasCut)) {
    return addChange(before, document, { owner: 'run', throughKept });
  }
  return {
    document,
    hunks: hunks.map((hunk, index) => (wasCut(hunk, index) ? { ...hunk, status: 'gone' } : hunk)),
  };
}

function withKept({ document, hunks }: Trace, ids: string[]): Trace {
  const kept = new Set(ids);
  return {
    document,
    hunks: hunks.map((hunk) => (kept.has(hunk.id) ? { ...hunk, kept: true } : hunk)),
  };
}
