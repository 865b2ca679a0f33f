import { type Edit, editBetween, type FileEdit } from './edit';
import { nameInLine, nameInSentence } from './file-names';
import { isBlank } from './lines';
import { refusal } from './refuse';

export const SEARCH_MARK = /^(?:<{3,9}|-{5,9}) ?SEARCH>?\s*$/;
const REPLACE_MARK = /^(?:>{3,9}|\+{5,9}) ?REPLACE\s*$/;
const FENCE = /^\s*(?:`{3,}|~{3,}|<\/?(?:source|code|pre)>)/;
const LONGEST_FENCE = 300;
const FORM =
  'Write each block as <<<<<<< SEARCH, the old lines, =======, the new lines, >>>>>>> REPLACE.';

export function parseSearchReplace(lines: string[]): FileEdit[] {
  const files: FileEdit[] = [];
  let [count, previousEnd] = [0, 0];
  let opened: number | undefined;
  lines.forEach((line, index) => {
    if (SEARCH_MARK.test(line)) {
      if (opened !== undefined) throw unclosed(count);
      [opened, count] = [index, count + 1];
    } else if (REPLACE_MARK.test(line)) {
      if (opened === undefined)
        throw refusal(`Block ${count + 1} has no <<<<<<< SEARCH line.`, FORM);
      const edit = parseBlock(`Block ${count}`, lines.slice(opened + 1, index));
      const file = files.at(-1);
      const names = namesAbove(lines.slice(previousEnd, opened), file?.names[0]);
      if (file && (names.length === 0 || names[0] === file.names[0])) file.edits.push(edit);
      else files.push({ action: 'update', names, edits: [edit], style: 'blocks' });
      [opened, previousEnd] = [undefined, index + 1];
    }
  });
  if (opened !== undefined) throw unclosed(count);
  return files;
}

function unclosed(block: number): Error {
  return refusal(`Block ${block} has no >>>>>>> REPLACE line, so it may be cut off.`, FORM);
}

function parseBlock(label: string, block: string[]): Edit {
  const statedLine = /^:start_line: ?(\d+)/.exec(block[0] ?? '')?.[1];
  const lines =
    statedLine === undefined ? block : block.slice(block.slice(0, 3).indexOf('-------') + 1 || 1);
  const indexesOf = (mark: RegExp): number[] =>
    lines.flatMap((line, index) => (mark.test(line) ? [index] : []));
  const usual = indexesOf(/^={7}\s*$/);
  const [divider, ...others] = usual.length > 0 ? usual : indexesOf(/^={3,9}\s*$/);
  if (divider === undefined) throw refusal(`${label} has no ======= line.`, FORM);
  if (others.length > 0) {
    throw refusal(
      `${label} has several ======= lines, so its old and new text cannot be told apart.`,
      'Use edit_file for this change.',
    );
  }
  const edit = editBetween(label, lines.slice(0, divider), lines.slice(divider + 1));
  return statedLine === undefined || divider === 0
    ? edit
    : { ...edit, statedIndex: Number(statedLine) - 1 };
}

/** The name is on the last line above the block, on either side of the fence, or on the fence itself. */
function namesAbove(lines: string[], previous: string | undefined): string[] {
  for (const line of lines.toReversed()) {
    const onFence = /^`{3,}(?:\w+[ :])?([^\s`]+\.\w+)$/.exec(
      line.slice(0, LONGEST_FENCE).trim(),
    )?.[1];
    if (onFence !== undefined) return [onFence];
    if (isBlank(line) || FENCE.test(line)) continue;
    const [named, mentioned] = [nameInLine(line), nameInSentence(line)];
    // What a sentence mentions may be no file at all, such as console.log.
    const readings = named === undefined ? [mentioned, mentioned && previous] : [named, mentioned];
    return readings.filter((name) => name !== undefined);
  }
  return [];
}
