// What the model has of a file in front of it. Only the conversation as it was last sent counts: not
// a read in the same reply, a sub-agent's read, or what a compaction has removed.
import type { FileVersion, Hunk } from '../domain/files';
import type { Action, RunState } from '../domain/state';
import { decodeText, hunksBetween } from '../edits';
import type { RunContext } from '../evidence';
import { firstNameOf } from './moves';

/** The first and the last, from 1. */
export type LineRange = [number, number];

/** The lines of one version of a file that a result shows uncut. */
export interface ShownLines {
  ranges: LineRange[];
  lineCount: number;
}

export type Knowledge =
  | { type: 'whole' }
  | { type: 'part'; firstUnseen: LineRange }
  | { type: 'other-version' }
  | { type: 'none' };

interface ActionInView {
  action: Action;
  isResultShown: boolean;
}

/** For each version of one file, by its hash, the lines that the model was not shown. */
type Unseen = Map<string, LineRange[]>;

export async function knowledgeOf(run: RunContext, path: string, hash: string): Promise<Knowledge> {
  // What was shown of a file under the name that it had still counts.
  const firstName = firstNameOf(path, run.log.state);
  const beforeMove = firstName === path ? undefined : await unseenOf(run, firstName);
  const unseen = await unseenOf(run, path, beforeMove);
  const ranges = unseen.get(hash);
  if (!ranges) return { type: unseen.size > 0 ? 'other-version' : 'none' };
  return ranges[0] ? { type: 'part', firstUnseen: ranges[0] } : { type: 'whole' };
}

async function unseenOf(run: RunContext, path: string, known?: Unseen): Promise<Unseen> {
  const unseen: Unseen = new Map(known);
  for (const { action, isResultShown } of actionsInView(run.log.state)) {
    const read = action.result?.read;
    if (read?.path === path && read.shown && isResultShown) {
      const { ranges, lineCount } = read.shown;
      unseen.set(read.hash, ranges.reduce(without, unseen.get(read.hash) ?? [[1, lineCount]]));
    }
    // The model has not seen what a command did to a file, or what a refused call put back.
    const isOwnEdit = action.intent?.planned && action.status === 'done';
    const { before, after } = action.changes.find((change) => change.path === path) ?? {};
    if (!isOwnEdit || !after) continue;

    const unseenBefore = before && unseen.get(before.hash);
    // Beside a removal, a new file may be an old one that has moved.
    const isNewText = !before && action.changes.every((change) => change.after !== null);
    if (isNewText || action.call.name === 'write_file' || unseenBefore?.length === 0) {
      unseen.set(after.hash, []);
    } else if (unseenBefore) {
      const hunks = hunksBetween(await textOf(run, before), await textOf(run, after));
      unseen.set(
        after.hash,
        unseenBefore.flatMap((range) => rangeAfter(hunks, range)),
      );
    }
  }
  return unseen;
}

async function textOf({ workspace }: RunContext, { hash }: FileVersion): Promise<string> {
  return decodeText(await workspace.load(hash)) ?? '';
}

/** Where the lines are after an edit. What takes the place of one counts with them. */
function rangeAfter(hunks: Hunk[], [first, last]: LineRange): LineRange[] {
  const [newFirst] = placeAfter(hunks, first);
  const [, newLast] = placeAfter(hunks, last);
  return newFirst <= newLast ? [[newFirst, newLast]] : [];
}

function placeAfter(hunks: Hunk[], line: number): LineRange {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return [line, line];
  const oldEnd = hunk.oldStart + hunk.oldLines.length;
  const newEnd = hunk.newStart + hunk.newLines.length;
  if (line < oldEnd) return [hunk.newStart, newEnd - 1];
  const moved = line - oldEnd + newEnd;
  return [moved, moved];
}

function actionsInView({ main, actions }: RunState): ActionInView[] {
  const results = new Map<string, string>();
  for (const item of main.items) {
    if (item.role === 'tool') results.set(item.callId, item.text);
  }
  const calls = main.items.flatMap((item) => (item.role === 'assistant' ? item.calls : []));
  return calls.flatMap(({ id }) => {
    const action = actions.get(id);
    if (!action?.result) return [];
    return { action, isResultShown: results.get(id) === action.result.output };
  });
}

function without(ranges: LineRange[], [from, to]: LineRange): LineRange[] {
  const pieces = ranges.flatMap(([first, last]): LineRange[] => [
    [first, Math.min(last, from - 1)],
    [Math.max(first, to + 1), last],
  ]);
  return pieces.filter(([first, last]) => first <= last);
}
