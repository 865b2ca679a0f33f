// Takes the files back to how they were after a turn. The reducer takes the conversation along.
import { type FileVersion, sameVersion } from '../domain/files';
import type { GoBackResult, TakenHunk } from '../domain/review';
import type { HistoryEntry, RunState } from '../domain/state';
import {
  approvedCommandsIn,
  entriesSince,
  hasUnknownChange,
  leftTurns,
  momentAfter,
  turnsLeftBy,
  turnStoodAfter,
} from '../state';
import type { ReviewContext } from './context';
import { contentsAs } from './document';
import { lineOf } from './listing';
import { Moves } from './moves';
import { type FileUndo, type Planner, previewPlan, storePlan, withoutHunks } from './plan';
import { traceFile, traceSince } from './replay';
import { restore } from './restore';
import { pathsUnderReview } from './selection';
import { isPresent, type Range } from './trace';

type Consequences = Pick<GoBackResult, 'turn' | 'leftTurns' | 'commands'>;

export async function previewGoBack(run: ReviewContext, turn: number): Promise<GoBackResult> {
  const consequences = consequencesOf(run.log.state, turn);
  return { ...(await previewPlan(run, plannerFor(run, turn))), ...consequences };
}

/** To be called under the lock. */
export async function goBack(run: ReviewContext, turn: number): Promise<GoBackResult> {
  const { state } = run.log;
  const consequences = consequencesOf(state, turn);
  const { changes, result } = await storePlan(run, plannerFor(run, turn));
  const moves = changes.length > 0 || turn !== turnStoodAfter(state);
  if (moves) await restore(run, { changes, backTo: { turn, stayed: result.conflicts } });
  return { ...result, ...consequences };
}

function wasLeft(state: RunState, turn: number): boolean {
  return leftTurns(state).some(({ number }) => number === turn);
}

function consequencesOf(state: RunState, turn: number): Consequences {
  const turns = turnsLeftBy(state, momentAfter(state, turn));
  const commands = approvedCommandsIn(turns);
  return { turn, leftTurns: turns.map(({ number }) => number), commands };
}

function plannerFor(run: ReviewContext, turn: number): Planner {
  const { state } = run.log;
  const { historyLength } = momentAfter(state, turn);
  const returns = wasLeft(state, turn);
  const paths = pathsUnderReview(state).filter((path) =>
    entriesSince(state, path, historyLength).some((entry) => 'change' in entry),
  );
  return {
    paths,
    moves: new Moves(run, historyLength),
    planFile: (path) => planFile(run, path, historyLength, returns),
  };
}

/** `returns`: the turn was left, so this brings work back as a redo does. */
async function planFile(
  run: ReviewContext,
  path: string,
  historyLength: number,
  returns: boolean,
): Promise<FileUndo | 'conflict' | undefined> {
  const history = run.log.state.histories.get(path) ?? [];
  const later = entriesSince(run.log.state, path, historyLength);
  // What a redo brought back has the owner that it had.
  const restorer = hasUnknownChange(run.log.state, path) ? 'unknown' : 'run';
  const file = await traceSince(run, path, later, restorer);
  const then = versionBefore(later);
  if (sameVersion(file.version, then)) return undefined;
  // Where the file is missing nothing is in the way, so moving it aside settles any conflict.
  if (returns && file.version === null) {
    return { path, present: null, wanted: contentsAs(then), taken: [], clears: false };
  }

  const hunks = file.hunks.filter(isPresent);
  const wanted = withoutHunks(file, hunks, history);
  if (!wanted || wanted === 'conflict') return wanted;
  const kept = (await traceFile(run, path)).hunks.filter((hunk) => hunk.kept && isPresent(hunk));
  const taken = hunks.map((hunk): TakenHunk => {
    const { id, owner } = hunk;
    return { path, id, line: lineOf(hunk), owner, kept: kept.some((one) => touches(one, hunk)) };
  });
  return { path, present: file.version, wanted, taken, clears: false };
}

function versionBefore(entries: readonly HistoryEntry[]): FileVersion | null {
  return entries.find((entry) => 'change' in entry)?.change.before ?? null;
}

function touches(one: Range, other: Range): boolean {
  const isRemoval = one.from === one.to || other.from === other.to;
  if (isRemoval) return one.from <= other.to && other.from <= one.to;
  return one.from < other.to && other.from < one.to;
}
