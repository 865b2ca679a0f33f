import type { FileEdit } from './edit';
import { headerName, NO_FILE, withoutSide } from './file-names';
import {
  fillsCounts,
  type HunkHeader,
  looksLikeChange,
  parseHunk,
  parseHunkHeader,
} from './parse-hunk';
import { refusal, shorten } from './refuse';

const UNSUPPORTED =
  /^(?:GIT binary patch|Binary files .* differ|copy (?:from|to) |(?:new|new file) mode 1[26]0000)/;
const GIT_DETAIL =
  /^(?:index \w|(?:old|new) mode |(?:dis)?similarity index |Index: |={20,}$|diff -)/;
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
  let count = 0;
  return splitSections(lines)
    .map((section): FileEdit => {
      const edits = section.hunks
        .map(({ header, body }) => parseHunk(`Hunk ${++count}`, header, body))
        .filter((edit) => edit.lines.length > 0);
      return {
        action: actionOf(section),
        names: namesOf(section),
        moveTo: section.renamedTo,
        edits,
        style: 'hunks',
      };
    })
    .filter(
      ({ action, moveTo, edits }) =>
        action !== 'update' || moveTo !== undefined || edits.length > 0,
    );
}

function splitSections(lines: string[]): Section[] {
  let section: Section = { hunks: [] };
  const sections = [section];
  const hasHeaders = lines.some((line) => line.startsWith('@@'));
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const hunk = section.hunks.at(-1);
    if (UNSUPPORTED.test(line))
      throw refusal(
        `A diff can change only text, not this: ${shorten(line)}`,
        'Leave that part out.',
      );
    if (line.startsWith('diff --git ')) {
      sections.push(
        (section = { ...gitNames(line.slice('diff --git '.length)), awaitsNames: true, hunks: [] }),
      );
    } else if (isFileHeader(lines, index, hunk)) {
      if (hunk || !section.awaitsNames) sections.push((section = { hunks: [] }));
      Object.assign(section, {
        oldName: headerName(line.slice(4)),
        newName: headerName(lines[++index]?.slice(4) ?? ''),
        awaitsNames: false,
      });
    } else if (hunk && isLoneHeader(line, lines[index + 1], hunk)) {
      sections.push((section = { newName: headerName(line.slice(4)), hunks: [] }));
    } else if (line.startsWith('@@') || (hunk && line === '...')) {
      section.hunks.push({ header: parseHunkHeader(line), body: [] });
    } else if (hunk) {
      if (!GIT_DETAIL.test(line)) hunk.body.push(line);
    } else if (!readDetail(section, line) && startsBareHunk(section, line, hasHeaders)) {
      section.hunks.push({ header: {}, body: [line] });
    }
  }
  return sections;
}

/** Inside a hunk, the same two lines may remove "-- a" and add "++ b". */
function isFileHeader(lines: string[], index: number, hunk: RawHunk | undefined): boolean {
  const [first = '', second = '', third = ''] = lines.slice(index, index + 3);
  if (!first.startsWith('--- ') || !second.startsWith('+++ ')) return false;
  const names = [first, second].map((line) => withoutSide(headerName(line.slice(4))));
  if (!hunk || names.includes(NO_FILE) || (names[0] === names[1] && /[./]\w/.test(first)))
    return true;
  return third.startsWith('@@') && !fillsCounts(hunk.header, [...hunk.body, first, second]);
}

function isLoneHeader(line: string, next: string | undefined, hunk: RawHunk): boolean {
  return (
    next?.startsWith('@@') === true &&
    /^(?:\+\+\+|---) \S+\.\w+$/.test(line) &&
    !fillsCounts(hunk.header, [...hunk.body, line])
  );
}

/** Changes with no @@ line above them. Before the first file header of a diff that has @@ lines, a list is prose. */
function startsBareHunk(section: Section, line: string, hasHeaders: boolean): boolean {
  if (hasHeaders && (section.oldName === undefined || section.awaitsNames))
    return looksLikeChange(line) && !/^-+$/.test(line);
  return /^[ +-]/.test(line) && line.trim() !== '';
}

function readDetail(section: Section, line: string): boolean {
  if (line.startsWith('rename from '))
    section.renamedFrom = headerName(line.slice('rename from '.length));
  else if (line.startsWith('rename to '))
    section.renamedTo = headerName(line.slice('rename to '.length));
  else if (line.startsWith('new file mode')) section.action = 'add';
  else if (line.startsWith('deleted file mode')) section.action = 'delete';
  else if (line.startsWith('--- ')) section.oldName = headerName(line.slice(4));
  else if (line.startsWith('+++ ')) section.newName = headerName(line.slice(4));
  else return false;
  return true;
}

function gitNames(text: string): Pick<Section, 'oldName' | 'newName'> {
  const middle = Math.floor(text.length / 2);
  const found = text.search(/ "?b\//);
  const split = text[middle] === ' ' || found < 0 ? middle : found;
  return { oldName: headerName(text.slice(0, split)), newName: headerName(text.slice(split)) };
}

function actionOf({ action, oldName, newName }: Section): FileEdit['action'] {
  if (oldName === NO_FILE) return 'add';
  return newName === NO_FILE ? 'delete' : (action ?? 'update');
}

/** Two different names are not a rename: models write "before.c" and "after.c" for one file. */
function namesOf({ oldName, newName, renamedFrom }: Section): string[] {
  if (renamedFrom !== undefined) return [renamedFrom];
  const given = [oldName, newName]
    .filter((name) => name !== undefined)
    .filter((name) => name !== '' && name !== NO_FILE);
  if (/(?:\.orig|\.bak|\.old|~)$/.test(given[0] ?? '')) given.reverse();
  const isRealFolder = oldName === newName;
  const readings = given.flatMap((name) =>
    isRealFolder ? [name, withoutSide(name)] : [withoutSide(name), name],
  );
  return [...new Set([...readings, ...readings.map((name) => name.replace(TRAILING_REMARK, ''))])];
}
