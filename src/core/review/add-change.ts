// Adds one change of the run to the hunks that a file has.
import { createHash } from 'node:crypto';
import type { HunkOwner } from '../domain/review';
import { type Difference, differences } from '../edits/hunks';
import type { Document } from './document';
import { shiftAfter } from './follow-edit';
import {
  holdsUsersWork,
  isPresent,
  linesWithout,
  type Range,
  type Trace,
  type TracedHunk,
} from './trace';

export interface ChangeOptions {
  owner: HunkOwner;
  /** A kept hunk that is changed again joins the new one, in place of becoming its old lines. */
  throughKept: boolean;
}

/** Edits that belong together, with the earlier hunks that they carry on. */
interface Group extends Range {
  edits: Difference[];
  joined: Set<TracedHunk>;
}

export function addChange(trace: Trace, document: Document, options: ChangeOptions): Trace {
  const edits = differences([...trace.document], [...document]);
  const groups = groupsOf(edits, trace.hunks, options);
  const isApart = (hunk: TracedHunk): boolean =>
    !groups.some((group) => group.joined.has(hunk) || overlaps(group, hunk));
  const moved = trace.hunks.filter(isApart).map((hunk) => {
    const shift = shiftAfter(edits.findLast(({ oldTo }) => oldTo <= hunk.from));
    return { ...hunk, from: hunk.from + shift, to: hunk.to + shift };
  });
  const made = groups.flatMap((group) => hunksOf(group, trace.document, document, options.owner));
  const hunks = [...moved, ...made].sort((a, b) => a.from - b.from || a.to - b.to);
  return { document, hunks: withIds(hunks) };
}

function groupsOf(
  edits: Difference[],
  hunks: readonly TracedHunk[],
  options: ChangeOptions,
): Group[] {
  const groups: Group[] = [];
  for (const edit of edits) {
    const range = { from: edit.oldFrom, to: edit.oldTo };
    const joined = hunks.filter((hunk) => joins(hunk, range, options));
    let group = groups.at(-1);
    if (!group || !joined.some((hunk) => groups.at(-1)?.joined.has(hunk))) {
      const from = Math.min(range.from, joined[0]?.from ?? Infinity);
      group = { from, to: range.to, edits: [], joined: new Set() };
      groups.push(group);
    }
    group.edits.push(edit);
    for (const hunk of joined) group.joined.add(hunk);
    group.to = Math.max(group.to, range.to, joined.at(-1)?.to ?? 0);
  }
  return groups;
}

function joins(hunk: TracedHunk, edit: Range, { throughKept }: ChangeOptions): boolean {
  if (!isPresent(hunk) || (hunk.kept && !throughKept)) return false;
  if (overlaps(hunk, edit)) return true;
  const touches = hunk.from <= edit.to && edit.from <= hunk.to;
  return touches && !holdsUsersWork(hunk);
}

function overlaps(one: Range, other: Range): boolean {
  return one.from < other.to && other.from < one.to;
}

function hunksOf(group: Group, before: Document, after: Document, owner: HunkOwner): TracedHunk[] {
  const joined = [...group.joined];
  const [first] = group.edits;
  const from = group.from + (first ? first.newFrom - first.oldFrom : 0);
  const oldLines = linesWithout(before, joined, group);
  const newLines = after.slice(from, group.to + shiftAfter(group.edits.at(-1)));
  const mixed = joined.some(holdsUsersWork);
  const whole = { oldFrom: 0, oldTo: oldLines.length, newFrom: 0, newTo: newLines.length };
  // Together, two changes may cancel out, in whole or in part.
  const parts = mixed || joined.length === 0 ? [whole] : differences(oldLines, newLines);
  return parts.map((part) => ({
    id: '',
    owner: joined.some((hunk) => hunk.owner === 'unknown') ? 'unknown' : owner,
    kept: joined.some(({ kept }) => kept),
    from: from + part.newFrom,
    to: from + part.newTo,
    oldLines: oldLines.slice(part.oldFrom, part.oldTo),
    newLines: newLines.slice(part.newFrom, part.newTo),
    status: 'intact',
    mixed,
  }));
}

/** Hunks with the same lines are numbered, and each keeps its number whatever the others do. */
function withIds(hunks: TracedHunk[]): TracedHunk[] {
  const used = new Set(hunks.map(({ id }) => id));
  return hunks.map((hunk) => {
    if (hunk.id !== '') return hunk;
    const lines = JSON.stringify([hunk.oldLines, hunk.newLines]);
    const digest = createHash('sha256').update(lines).digest('hex').slice(0, 16);
    let number = 1;
    while (used.has(`${digest}-${number}`)) number++;
    const id = `${digest}-${number}`;
    used.add(id);
    return { ...hunk, id };
  });
}
