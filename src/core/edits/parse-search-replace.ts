import { type Edit, editBetween, type FileEdit } from './edit';
import { nameInLine, nameInSentence } from './file-names';
import { isBlank } from './lines';
import { refusal } from './refuse';

export const SEARCH_MARK = /^(?:<{3,9}|-{5,9}) ?SEARCH>?\s*$/;
const REPLACE_MARK = /^(?:>{3,9}|\+{5,9}) ?REPLACE\s*$/;
const FENCE = /^\s*(?:`{3,}|~{3,}|<\/?(?:source|code|pre)>)/;
const NAME_ON_FENCE = /^`{3,}(?:\w+[ :])?([^\s`]+\.\w+)$/;
const START_LINE = /^:start_line: ?(\d+)/;
const DIVIDER = /^={7}\s*$/;
const LOOSE_DIVIDER = /^={3,9}\s*$/;
const LONGEST_FENCE = 300;
const FORM =
  'Write each block as <<<<<<< SEARCH, the old lines, =======, the new lines, >>>>>>> REPLACE.';

export function parseSearchReplace(lines: string[]): FileEdit[] {
  const files: FileEdit[] = [];
  let count = 0;
  let previousEnd = 0;
  let opened: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (SEARCH_MARK.test(line)) {
      if (opened !== undefined) throw unclosed(count);
      opened = index;
      count++;
    } else if (REPLACE_MARK.test(line)) {
      if (opened === undefined) {
        throw refusal(`Block ${count + 1} has no <<<<<<< SEARCH line.`, FORM);
      }
      const edit = parseBlock(`Block ${count}`, lines.slice(opened + 1, index));
      addToFile(files, edit, lines.slice(previousEnd, opened));
      opened = undefined;
      previousEnd = index + 1;
    }
  }
  if (opened !== undefined) throw unclosed(count);
  return files;
}

/** A block that names no file belongs to the last one. */
function addToFile(files: FileEdit[], edit: Edit, linesAbove: string[]): void {
  const last = files.at(-1);
  const names = namesAbove(linesAbove, last?.names[0]);
  if (last && (names.length === 0 || names[0] === last.names[0])) last.edits.push(edit);
  else files.push({ action: 'update', names, edits: [edit], style: 'blocks' });
}

function unclosed(block: number): Error {
  return refusal(`Block ${block} has no >>>>>>> REPLACE line, so it may be cut off.`, FORM);
}

function parseBlock(label: string, block: string[]): Edit {
  const statedLine = START_LINE.exec(block[0] ?? '')?.[1];
  const lines = statedLine === undefined ? block : withoutStartLine(block);
  const divider = dividerIn(label, lines);
  const edit = editBetween(label, lines.slice(0, divider), lines.slice(divider + 1));
  if (statedLine === undefined || divider === 0) return edit;
  return { ...edit, statedIndex: Number(statedLine) - 1 };
}

/** ":start_line:" may be followed by ":end_line:", and then by a row of dashes. */
function withoutStartLine(block: string[]): string[] {
  const dashes = block.slice(0, 3).indexOf('-------');
  return block.slice(dashes < 0 ? 1 : dashes + 1);
}

function dividerIn(label: string, lines: string[]): number {
  const mark = lines.some((line) => DIVIDER.test(line)) ? DIVIDER : LOOSE_DIVIDER;
  const first = lines.findIndex((line) => mark.test(line));
  if (first < 0) throw refusal(`${label} has no ======= line.`, FORM);
  if (first === lines.findLastIndex((line) => mark.test(line))) return first;
  throw refusal(
    `${label} has several ======= lines, so its old and new text cannot be told apart.`,
    'Use edit_file for this change.',
  );
}

/** The name is on the last line above the block: before the fence, after it, or on it. */
function namesAbove(lines: string[], previous: string | undefined): string[] {
  for (const line of lines.toReversed()) {
    const onFence = NAME_ON_FENCE.exec(line.slice(0, LONGEST_FENCE).trim())?.[1];
    if (onFence !== undefined) return [onFence];
    if (!isBlank(line) && !FENCE.test(line)) return namesIn(line, previous);
  }
  return [];
}

function namesIn(line: string, previous: string | undefined): string[] {
  const named = nameInLine(line);
  const mentioned = nameInSentence(line);
  if (named === undefined && mentioned === undefined) return [];
  // What a sentence mentions may be no file at all, such as console.log.
  const readings = named === undefined ? [mentioned, previous] : [named, mentioned];
  return readings.filter((name) => name !== undefined);
}
