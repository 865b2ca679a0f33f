import type { FilePatch } from '../core/domain/files';
import { isSecret, redact } from '../core/session';
import { counted, printableName, shortened } from '../core/util/wording';
import { keysInEnvironment } from './api-keys';
import { linesOf, type Style } from './terminal';

const MOST_FILES = 8;
const MOST_LINES = 40;
const LONGEST_LINE = 240;
const FILE_HEADER = /^--- .*\n\+\+\+ .*\n/;
const MARGIN = '      ';

export function colouredPatch(patch: string, style: Style): string[] {
  return linesOf(patch).map((line) => colouredLine(line, style));
}

/** The diff of one edit, cut so that it does not push the run off the screen. */
export function editText(patches: FilePatch[], style: Style, namedPath?: string): string[] {
  const lines = patches.slice(0, MOST_FILES).flatMap(({ path, patch }) => {
    const heading = path === namedPath ? [] : [style.bold(printableName(path))];
    // The output of a run ends up in logs.
    if (isSecret(path)) {
      return [...heading, style.dim('It may hold secrets, so its lines are not shown.')];
    }
    return [...heading, ...hunkLines(redact(patch, keysInEnvironment()), style)];
  });
  if (patches.length > MOST_FILES) lines.push(moreLine(patches.length - MOST_FILES, 'file', style));
  return lines.map((line) => MARGIN + line);
}

function hunkLines(patch: string, style: Style): string[] {
  const hunks = patch.replace(FILE_HEADER, '');
  if (hunks === '') return [];
  const lines = linesOf(hunks);
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => colouredLine(shortened(line, LONGEST_LINE), style));
  if (lines.length > MOST_LINES) shown.push(moreLine(lines.length - MOST_LINES, 'line', style));
  return shown;
}

function moreLine(count: number, noun: string, style: Style): string {
  return style.dim(`… ${counted(count, `more ${noun}`)}: "proofloop diff" shows all`);
}

function colouredLine(line: string, style: Style): string {
  if (line.startsWith('+')) return style.green(line);
  if (line.startsWith('-')) return style.red(line);
  return line.startsWith('@@') ? style.dim(line) : line;
}
