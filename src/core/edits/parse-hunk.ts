import { type Edit, type EditLine, newSide, oldSide } from './edit';

const NUMBERED_HEADER = /^@@+ ?-(\d+)(?:, ?(\d+))? +\+\d+(?:, ?(\d+))? ?(?:@@+(.*))?$/s;
const NO_NEWLINE = /^\\ (?:No newline|\p{L}+ \p{L})/iu;
const CLOSER = /^(?:`{3,}\s*|~{3,}\s*|<\/(?:diff|patch|source|code|pre)>\s*|\*\*\* End.*|EOF)$/;
const SENTENCE =
  /^(?:#+ |\*\*|\d\. )?(?:[A-Z][a-z']*,? [^\s=({]+ [^\s=({]|[A-Z][a-z]+(?: [a-z]+)?\**:)/;
const BULLET = /^(?:- \S|-- $|---$)/;

export interface HunkHeader {
  oldStart?: number;
  oldCount?: number;
  newCount?: number;
  /** What follows the @@, or the numbers. */
  heading?: string;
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
  return {
    heading: parts.findLast((part) => /[\p{L}_]/u.test(part) && !/^-\w+(?:,\w+)? \+\w/.test(part)),
  };
}

/** `body` runs to the next header, so it may end in a fence or prose. Counts are often wrong, and never cut a change off. */
export function parseHunk(label: string, header: HunkHeader, body: string[]): Edit {
  const edit: Edit = { label, lines: [], heading: header.heading };
  for (const line of ownLines(header, body)) {
    if (!NO_NEWLINE.test(line)) edit.lines.push(parseLine(line));
    else if (edit.lines.at(-1)?.kind === 'removed') edit.finalNewline ??= true;
    else edit.finalNewline = edit.lines.at(-1)?.kind === 'added' ? false : undefined;
  }
  const { oldStart, oldCount, newCount } = header;
  if (oldStart === undefined) return edit;
  const isMiscounted = oldCount !== oldSide(edit).length || newCount !== newSide(edit).length;
  if (oldSide(edit).length > 0) return { ...edit, statedIndex: oldStart - 1, isMiscounted };
  // With no old lines nothing can confirm the number, so it counts only in a header that is right in every other way.
  return isMiscounted ? edit : { ...edit, statedIndex: oldStart };
}

export function fillsCounts({ oldCount, newCount }: HunkHeader, body: string[]): boolean {
  const lines = body.filter((line) => !NO_NEWLINE.test(line)).map(parseLine);
  return oldSide({ lines }).length === oldCount && newSide({ lines }).length === newCount;
}

/** A line with no mark is context that lost its space. If it is anything else, it will not match. */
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
  const end = indexAfterChanges(
    body,
    (line, index) =>
      CLOSER.test(line) || (line === '-- ' && /^\d+\.\d+/.test(body[index + 1] ?? '')),
  );
  return end < 0 ? body : body.slice(0, end);
}

/** A sentence that is not set apart may be a line of the file, or an added one that lost its +. Then it stays, and has to match. */
function beforeProse(header: HunkHeader, body: string[]): string[] {
  const start = indexAfterChanges(
    body,
    (line, index) => SENTENCE.test(line) || (line === '---' && body[index - 1] === ''),
  );
  if (start < 0) return body;
  const own = body.slice(0, start);
  if (!body.slice(start).some(isMarked))
    return own.at(-1)?.startsWith('+') && !fillsCounts(header, own) ? body : own;
  const listMayBeChanges =
    own.some((line) => /^[+-] \S/.test(line)) || fillsCounts(header, withoutEmptyEnd(body));
  return own.at(-1) === '' && !listMayBeChanges ? own : body;
}
