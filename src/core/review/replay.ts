// Finds a file's hunks by replaying its history up to what is on disk. Nothing else is remembered.
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { HunkOwner } from '../domain/review';
import type { HistoryEntry, RunState } from '../domain/state';
import { addChange, type ChangeOptions } from './add-change';
import type { ReviewContext, ReviewWorkspace } from './context';
import { type Document, loadDocument, readDocument } from './document';
import { followEdit } from './follow-edit';
import { isPresent, type Trace, type TracedHunk } from './trace';

export interface TracedFile extends Trace {
  path: string;
  version: FileVersion | null;
}

interface Replay {
  /** Undefined before the first change. */
  version?: FileVersion | null;
  trace: Trace;
}

type History = readonly HistoryEntry[];

const START: Replay = { trace: { document: [], hunks: [] } };

/** A history only grows, so a replay can go on where the last one ended. */
const replays = new WeakMap<History, Replay & { entries: number }>();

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

/** As hunks, all that these last entries did to a file: undos and redos too, as `restorer`'s. */
export async function traceSince(
  { workspace }: ReviewContext,
  path: string,
  entries: History,
  restorer: HunkOwner,
): Promise<TracedFile> {
  let replay = START;
  for (const entry of entries) {
    if (!('change' in entry)) continue;
    const owner = entry.type === 'changed' ? entry.owner : restorer;
    replay = await applyChange(workspace, replay, entry.change, { owner, throughKept: true });
  }
  const { version, document } = await readDocument(workspace, path);
  return { path, version, ...followEdit(replay.trace, document) };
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
  const known = throughKept ? undefined : replays.get(history);
  const news = history.slice(known?.entries);
  const start = news.some(({ type }) => type === 'rewound') ? undefined : known;
  const entries = history.length;
  const replay = await replayEntries(
    workspace,
    start ? news : inForce(history),
    throughKept,
    start,
  );
  if (!throughKept) replays.set(history, { ...replay, entries });
  return replay.trace;
}

async function replayEntries(
  workspace: ReviewWorkspace,
  entries: History,
  throughKept: boolean,
  start = START,
): Promise<Replay> {
  let replay = start;
  for (const entry of entries) replay = await applyEntry(workspace, replay, entry, throughKept);
  return replay;
}

/** Without the changes that going to a turn has reversed. What the user kept stays kept. */
function inForce(history: History): History {
  const entries: HistoryEntry[] = [];
  let end = Infinity;
  for (const entry of history.toReversed()) {
    if (entry.position >= end && entry.type !== 'kept') continue;
    entries.push(entry);
    if (entry.type === 'rewound') end = entry.historyLength;
  }
  return entries.reverse();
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
): Promise<Replay> {
  const at = (version: FileVersion | null): Promise<Trace> => traceAt(workspace, replay, version);
  switch (entry.type) {
    case 'kept':
      return { ...replay, trace: withKept(replay.trace, entry.hunks) };
    case 'kept-as-in': {
      const { hunks } = entry.version === undefined ? replay.trace : await at(entry.version);
      const ids = hunks.filter(isPresent).map(({ id }) => id);
      return { ...replay, trace: withKept(replay.trace, ids) };
    }
    case 'changed':
      return applyChange(workspace, replay, entry.change, { owner: entry.owner, throughKept });
    case 'rewound':
      return { version: entry.change.after, trace: await at(entry.change.after) };
    case 'restored': {
      const { before, after } = entry.change;
      const document = await loadDocument(workspace, after);
      return { version: after, trace: followRestore(await at(before), document, throughKept) };
    }
  }
}

async function applyChange(
  workspace: ReviewWorkspace,
  replay: Replay,
  { before, after }: FileChange,
  options: ChangeOptions,
): Promise<Replay> {
  const trace = await traceAt(workspace, replay, before);
  return { version: after, trace: addChange(trace, await loadDocument(workspace, after), options) };
}

/** What lies between the replay and that version is the user's. */
async function traceAt(
  workspace: ReviewWorkspace,
  { version: last, trace }: Replay,
  version: FileVersion | null,
): Promise<Trace> {
  if (last !== undefined && sameVersion(last, version)) return trace;
  const document = await loadDocument(workspace, version);
  return trace.hunks.length > 0 ? followEdit(trace, document) : { document, hunks: [] };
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
