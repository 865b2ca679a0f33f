import { type Edit, type EditLine, newSide, oldSide } from './edit';

const NUMBERED_HEADER = /^@@+ ?-(\d+)(?:, ?(\d+))? +\+\d+(?:, ?(\d+))? ?(?:@@+(.*))?$/s;
/** Such as "-a,b +c,d", written where the numbers belong. */
const MOCK_NUMBERS = /^-\w+(?:,\w+)? \+\w/;
/** "\ No newline at end of file", in any language. */
const NO_NEWLINE = /^\\ (?:No newline|\p{L}+ \p{L})/iu;
/** A fence, a tag or another mark that ends the diff. */
const CLOSER = /^(?:`{3,}\s*|~{3,}\s*|<\/(?:diff|patch|source|code|pre)>\s*|\*\*\* End.*|EOF)$/;
/** Three words that start with a capital, or a label such as "Note:". */
const SENTENCE =
  /^(?:#+ |\*\*|\d\. )?(?:[A-Z][a-z']*,? [^\s=({]+ [^\s=({]|[A-Z][a-z]+(?: [a-z]+)?\**:)/;
const BULLET = /^(?:- \S|-- $|---$)/;
const MARK_SPACE_TEXT = /^[+-] \S/;
const GIT_VERSION = /^\d+\.\d+/;

export interface HunkHeader {
  oldStart?: number;
  oldCount?: number;
  newCount?: number;
  /** What follows the @@, or the numbers. */
  heading?: string;
}

/** Gives "Hunk 1", "Hunk 2" and so on. */
export function hunkLabels(): () => string {
  let count = 0;
  return () => {
    count++;
    return `Hunk ${count}`;
  };
}

export function parseHunkHeader(line: string): HunkHeader {
  const numbered = NUMBERED_HEADER.exec(line.trimEnd());
  if (numbered) {
    const [, oldStart, oldCount = '1', newCount = '1', heading] = numbered;
    return {
      oldStart: Number(oldStart),
      oldCount: Number(oldCount),
      newCount: Number(newCount),
      heading: heading?.trim() || undefined,
    };
  }
  const parts = line.split('@@').map((part) => part.trim());
  return { heading: parts.findLast(isHeading) };
}

function isHeading(text: string): boolean {
  return /[\p{L}_]/u.test(text) && !MOCK_NUMBERS.test(text);
}

/**
 * `body` runs to the next header, so it may end in a fence or prose. The header's counts are often
 * wrong, so they never cut a change off.
 */
export function parseHunk(label: string, header: HunkHeader, body: string[]): Edit {
  const edit: Edit = { label, lines: [], heading: header.heading };
  for (const line of ownLines(header, body)) {
    if (NO_NEWLINE.test(line)) edit.finalNewline = finalNewlineAfterMark(edit);
    else edit.lines.push(parseLine(line));
  }
  const { oldStart, oldCount, newCount } = header;
  if (oldStart === undefined) return edit;
  const isMiscounted = oldCount !== oldSide(edit).length || newCount !== newSide(edit).length;
  if (oldSide(edit).length > 0) return { ...edit, statedIndex: oldStart - 1, isMiscounted };
  // No old line can confirm the number, so it counts only if the rest of the header is right.
  return isMiscounted ? edit : { ...edit, statedIndex: oldStart };
}

/** "No newline" speaks of the line above it: in the old file, in the new one, or in both. */
function finalNewlineAfterMark({ lines, finalNewline }: Edit): boolean | undefined {
  const above = lines.at(-1)?.kind;
  if (above === 'removed') return finalNewline ?? true;
  return above === 'added' ? false : undefined;
}

/** Whether the body has just as many old and new lines as the header says. */
export function fillsCounts({ oldCount, newCount }: HunkHeader, body: string[]): boolean {
  const lines = body.filter((line) => !NO_NEWLINE.test(line)).map(parseLine);
  return oldSide({ lines }).length === oldCount && newSide({ lines }).length === newCount;
}

/** A line with no mark is context that lost its space. Anything else will then not match. */
function parseLine(line: string): EditLine {
  if (line.startsWith('+')) return { kind: 'added', text: line.slice(1) };
  if (line.startsWith('-')) return { kind: 'removed', text: line.slice(1) };
  return { kind: 'context', text: line.startsWith(' ') ? line.slice(1) : line };
}

export function looksLikeChange(line: string): boolean {
  return isMarked(line) && !BULLET.test(line);
}

function isMarked(line: string): boolean {
  return line.startsWith('+') || line.startsWith('-');
}

function ownLines(header: HunkHeader, body: string[]): string[] {
  const lines = beforeProse(header, beforeCloser(body));
  // Empty lines at the end part the hunk from what follows, unless the counts claim them.
  return fillsCounts(header, lines) ? lines : withoutEmptyEnd(lines);
}

function withoutEmptyEnd(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => line !== '') + 1);
}

/** What surrounds a diff starts only where nothing after it looks like a change. */
function indexAfterChanges(
  body: string[],
  matches: (line: string, index: number) => boolean,
): number {
  const lastChange = Math.max(body.findIndex(isMarked), body.findLastIndex(looksLikeChange));
  return body.findIndex((line, index) => index > lastChange && matches(line, index));
}

/** Cuts at a closing fence, or at the signature of a mailed patch. */
function beforeCloser(body: string[]): string[] {
  const isSignature = (line: string, index: number): boolean =>
    line === '-- ' && GIT_VERSION.test(body[index + 1] ?? '');
  const end = indexAfterChanges(
    body,
    (line, index) => CLOSER.test(line) || isSignature(line, index),
  );
  return end < 0 ? body : body.slice(0, end);
}

/** Cuts off the prose that follows a hunk. In doubt the lines stay, and have to match the file. */
function beforeProse(header: HunkHeader, body: string[]): string[] {
  const isRule = (line: string, index: number): boolean => line === '---' && body[index - 1] === '';
  const start = indexAfterChanges(
    body,
    (line, index) => SENTENCE.test(line) || isRule(line, index),
  );
  if (start < 0) return body;
  const own = body.slice(0, start);
  const proseHasList = body.slice(start).some(isMarked);
  if (!proseHasList) {
    const mayHaveLostItsPlus = own.at(-1)?.startsWith('+') && !fillsCounts(header, own);
    return mayHaveLostItsPlus ? body : own;
  }
  const isSetApart = own.at(-1) === '';
  const listMayBeChanges =
    own.some((line) => MARK_SPACE_TEXT.test(line)) || fillsCounts(header, withoutEmptyEnd(body));
  return isSetApart && !listMayBeChanges ? own : body;
}
