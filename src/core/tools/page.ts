// The part of a file that one read shows.
import { Refusal } from '../domain/errors';
import { numberedLine } from '../edits';
import { redact } from '../policy';
import { counted, shortened } from '../util/wording';
import type { LineRange, ShownLines } from './shown';

const LINE_CHARACTERS = { least: 80, most: 2000 };

export interface PageRequest {
  range: LineRange;
  /** Where to start in the first line, from 1. That line may then take the whole page. */
  column?: number;
  /** In characters. */
  limit: number;
  /** Blanked before a line is cut, since half of one would not be known afterwards. */
  secrets: string[];
}

export interface Page {
  output: string;
  shown: ShownLines;
}

interface Row {
  number: number;
  text: string;
  isWhole: boolean;
  /** Set if the line goes on. */
  nextColumn?: number;
}

/** As many lines of the range as fit, and at least one. */
export function pageOf(path: string, lines: string[], request: PageRequest): Page {
  const [first, last] = request.range;
  const wanted = lines.slice(first - 1, last);
  if (wanted.length === 0) {
    throw new Refusal(
      `${path} has ${lines.length} lines, and none is in that range.`,
      `Give start_line and end_line between 1 and ${lines.length}.`,
    );
  }
  const rows = rowsThatFit(wanted, request);
  const shownLast = first + rows.length - 1;
  const output = [
    `${path}, lines ${first}-${shownLast} of ${lines.length}:`,
    ...rows.map(({ number, text }) => numberedLine(number, text)),
    ...describeCuts(rows),
  ];
  if (rows.length < wanted.length) {
    output.push(`[There is more. Go on with start_line ${shownLast + 1}.]`);
  }
  return {
    output: output.join('\n'),
    shown: { ranges: wholeRanges(rows), lineCount: lines.length },
  };
}

function rowsThatFit(lines: string[], request: PageRequest): Row[] {
  const rows: Row[] = [];
  let room = request.limit;
  for (const [index, line] of lines.entries()) {
    const row = rowOf(request.range[0] + index, line, request);
    room -= numberedLine(row.number, row.text).length + 1;
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
  }
  return rows;
}

function rowOf(number: number, line: string, request: PageRequest): Row {
  const column = number === request.range[0] ? request.column : undefined;
  const most = column === undefined ? LINE_CHARACTERS.most : Infinity;
  const longest = Math.max(LINE_CHARACTERS.least, Math.min(most, request.limit));
  const start = (column ?? 1) - 1;
  if (start === 0 && line.length <= longest) return { number, text: line, isWhole: true };

  const rest = redact(line, request.secrets).slice(start);
  if (rest === '') {
    throw new Refusal(
      `Line ${number} has only ${counted(line.length, 'character')}.`,
      'Give a smaller start_column, or none.',
    );
  }
  const part = shortened(rest, longest);
  const nextColumn = part === rest ? undefined : start + part.length;
  return { number, text: start > 0 ? `…${part}` : part, isWhole: false, nextColumn };
}

function describeCuts(rows: Row[]): string[] {
  const cut = rows.filter(({ nextColumn }) => nextColumn !== undefined);
  const [first] = cut;
  if (!first) return [];
  const way = `start_line ${first.number} and start_column ${first.nextColumn}`;
  return [`[Cut at …: ${counted(cut.length, 'long line')}. Read on with ${way}.]`];
}

function wholeRanges(rows: Row[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const { number } of rows.filter(({ isWhole }) => isWhole)) {
    const previous = ranges.at(-1);
    if (previous?.[1] === number - 1) previous[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}
