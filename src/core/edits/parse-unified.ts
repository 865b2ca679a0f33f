import type { FileEdit } from './edit';
import { headerName, NO_FILE, withoutSide } from './file-names';
import {
  fillsCounts,
  type HunkHeader,
  hunkLabels,
  looksLikeChange,
  parseHunk,
  parseHunkHeader,
} from './parse-hunk';
import { refusal, shorten } from './refuse';

const UNSUPPORTED =
  /^(?:GIT binary patch|Binary files .* differ|copy (?:from|to) |(?:new|new file) mode 1[26]0000)/;
const GIT_DETAIL =
  /^(?:index \w|(?:old|new) mode |(?:dis)?similarity index |Index: |={20,}$|diff -)/;
const GIT_HEADER = 'diff --git ';
const LONE_HEADER = /^(?:\+\+\+|---) \S+\.\w+$/;
const PART_OF_PATH = /[./]\w/;
const BACKUP_NAME = /(?:\.orig|\.bak|\.old|~)$/;
/** Such as " (modified)". */
const TRAILING_REMARK = / (?:\([^()]{1,30}\)|[a-z ]{1,30})$/;

interface RawHunk {
  header: HunkHeader;
  body: string[];
}

interface Section {
  oldName?: string;
  newName?: string;
  renamedFrom?: string;
  renamedTo?: string;
  action?: 'add' | 'delete';
  /** A "diff --git" line has opened the section, and its ---/+++ lines may still come. */
  awaitsNames?: boolean;
  hunks: RawHunk[];
}

export function parseUnified(lines: string[]): FileEdit[] {
  const nextLabel = hunkLabels();
  return splitSections(lines)
    .map((section) => parseSection(section, nextLabel))
    .filter(changesSomething);
}

function parseSection(section: Section, nextLabel: () => string): FileEdit {
  const edits = section.hunks.map(({ header, body }) => parseHunk(nextLabel(), header, body));
  return {
    action: actionOf(section),
    names: namesOf(section),
    moveTo: section.renamedTo,
    edits: edits.filter((edit) => edit.lines.length > 0),
    style: 'hunks',
  };
}

function changesSomething({ action, moveTo, edits }: FileEdit): boolean {
  return action !== 'update' || moveTo !== undefined || edits.length > 0;
}

function splitSections(lines: string[]): Section[] {
  const sections: Section[] = [];
  const startSection = (known: Partial<Section> = {}): Section => {
    const started: Section = { ...known, hunks: [] };
    sections.push(started);
    return started;
  };
  const hasHeaders = lines.some((line) => line.startsWith('@@'));
  let section = startSection();
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const next = lines[index + 1] ?? '';
    const hunk = section.hunks.at(-1);
    if (UNSUPPORTED.test(line)) {
      throw refusal(
        `A diff can change only text, not this: ${shorten(line)}`,
        'Leave that part out.',
      );
    }
    if (line.startsWith(GIT_HEADER)) {
      section = startSection({ ...gitNames(line.slice(GIT_HEADER.length)), awaitsNames: true });
    } else if (isFileHeader(lines, index, hunk)) {
      if (hunk || !section.awaitsNames) section = startSection();
      section.oldName = nameAfterMark(line);
      section.newName = nameAfterMark(next);
      section.awaitsNames = false;
      index++;
    } else if (hunk && isLoneHeader(line, next, hunk)) {
      section = startSection({ newName: nameAfterMark(line) });
    } else if (line.startsWith('@@') || (hunk && line === '...')) {
      section.hunks.push({ header: parseHunkHeader(line), body: [] });
    } else if (hunk) {
      if (!GIT_DETAIL.test(line)) hunk.body.push(line);
    } else {
      readBeforeHunks(section, line, hasHeaders);
    }
  }
  return sections;
}

function readBeforeHunks(section: Section, line: string, hasHeaders: boolean): void {
  const detail = detailIn(line);
  if (detail) Object.assign(section, detail);
  else if (startsBareHunk(section, line, hasHeaders)) {
    section.hunks.push({ header: {}, body: [line] });
  }
}

/** The name on a --- or +++ line. */
function nameAfterMark(line: string): string {
  return headerName(line.slice('--- '.length));
}

/** Inside a hunk, the same two lines may remove "-- a" and add "++ b". */
function isFileHeader(lines: string[], index: number, hunk: RawHunk | undefined): boolean {
  const [first = '', second = '', third = ''] = lines.slice(index, index + 3);
  if (!first.startsWith('--- ') || !second.startsWith('+++ ')) return false;
  if (!hunk) return true;
  const oldName = withoutSide(nameAfterMark(first));
  const newName = withoutSide(nameAfterMark(second));
  if (oldName === NO_FILE || newName === NO_FILE) return true;
  if (oldName === newName && PART_OF_PATH.test(first)) return true;
  return third.startsWith('@@') && !fillsCounts(hunk.header, [...hunk.body, first, second]);
}

/** A --- or +++ line without the other. */
function isLoneHeader(line: string, next: string, hunk: RawHunk): boolean {
  if (!next.startsWith('@@') || !LONE_HEADER.test(line)) return false;
  return !fillsCounts(hunk.header, [...hunk.body, line]);
}

/** Whether changes start here, with no @@ line above them. */
function startsBareHunk(section: Section, line: string, hasHeaders: boolean): boolean {
  // Above the file header of a diff that has @@ lines, a list or a rule is prose.
  const mayBeProse = hasHeaders && (section.oldName === undefined || section.awaitsNames);
  if (mayBeProse) return looksLikeChange(line) && !/^-+$/.test(line);
  return /^[ +-]/.test(line) && line.trim() !== '';
}

/** What a line above the hunks says about the file. */
function detailIn(line: string): Partial<Section> | undefined {
  const nameAfter = (start: string): string => headerName(line.slice(start.length));
  if (line.startsWith('rename from ')) return { renamedFrom: nameAfter('rename from ') };
  if (line.startsWith('rename to ')) return { renamedTo: nameAfter('rename to ') };
  if (line.startsWith('new file mode')) return { action: 'add' };
  if (line.startsWith('deleted file mode')) return { action: 'delete' };
  if (line.startsWith('--- ')) return { oldName: nameAfterMark(line) };
  if (line.startsWith('+++ ')) return { newName: nameAfterMark(line) };
  return undefined;
}

/** Names may hold spaces. Two equal ones part in the middle, and others before the "b/". */
function gitNames(text: string): Pick<Section, 'oldName' | 'newName'> {
  const middle = Math.floor(text.length / 2);
  const newSide = text.search(/ "?b\//);
  const split = text[middle] === ' ' || newSide < 0 ? middle : newSide;
  return { oldName: headerName(text.slice(0, split)), newName: headerName(text.slice(split)) };
}

function actionOf({ action, oldName, newName }: Section): FileEdit['action'] {
  if (oldName === NO_FILE) return 'add';
  if (newName === NO_FILE) return 'delete';
  return action ?? 'update';
}

/** Two different names are not a rename: models write "before.c" and "after.c" for one file. */
function namesOf({ oldName, newName, renamedFrom }: Section): string[] {
  if (renamedFrom !== undefined) return [renamedFrom];
  const given = [oldName ?? '', newName ?? ''].filter((name) => name !== '' && name !== NO_FILE);
  if (BACKUP_NAME.test(given[0] ?? '')) given.reverse();
  // An "a/" on both sides is a real folder, and not git's mark.
  const isRealFolder = oldName === newName;
  const readings = given.flatMap((name) =>
    isRealFolder ? [name, withoutSide(name)] : [withoutSide(name), name],
  );
  const withoutRemarks = readings.map((name) => name.replace(TRAILING_REMARK, ''));
  return [...new Set([...readings, ...withoutRemarks])];
}
