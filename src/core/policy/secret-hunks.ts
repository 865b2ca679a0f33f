import { isCutLine, MID_LINE } from '../domain/output-cut';
import { isSecret } from './secret-files';

const FILE_HEADER = /^diff --(?:git|cc|combined) /;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const COMMIT_HEADER = /^commit [0-9a-f]{7,64}\b/;
const HUNK_MARKS = [' ', '+', '-', '\\', MID_LINE];

const SECRET_NOTE = '[The changes to this secret file are left out.]';
const CUT_NOTE = '[The lines after the cut are left out: they may belong to a secret file.]';

/**
 * Leaves the hunks of secret files out of what git printed.
 * Give it the output as the executor returned it, before any other cut.
 */
export function withoutSecretHunks(output: string): string {
  const lines = output.split('\n');
  const hasDiffs = lines.some((line) => FILE_HEADER.test(line));
  const kept: string[] = [];
  /** What stands in for the hunks, while the present file is secret or not known. */
  let note: string | undefined;
  let hunk: Hunk | undefined;
  for (const [index, line] of lines.entries()) {
    if (isCutLine(line)) {
      note = CUT_NOTE;
      hunk = new Hunk(hasDiffs ? Infinity : 0);
      kept.push(line);
      continue;
    }
    if (FILE_HEADER.test(line)) {
      note = namesSecret(line) ? SECRET_NOTE : undefined;
      hunk = undefined;
    } else if (line.startsWith('@@')) {
      // The file's header can be lost, glued to a command's last line that had no line end.
      if (isSecretPair(lines[index - 2], lines[index - 1])) note = SECRET_NOTE;
      hunk = new Hunk(lengthOf(line));
    } else if (!hunk?.takes(line)) {
      hunk = undefined;
    }

    if (!hunk || !note) kept.push(line);
    else if (kept.at(-1) !== note) kept.push(note);
  }
  return kept.join('\n');
}

/** Tells where a hunk ends. Marks alone cannot: a carriage return in a line wipes out its mark. */
class Hunk {
  /** `linesLeft` counts the old and the new lines still to come, or is infinite if not known. */
  constructor(private linesLeft: number) {}

  takes(line: string): boolean {
    if (this.linesLeft === Infinity) return !COMMIT_HEADER.test(line);
    if (this.linesLeft <= 0) return HUNK_MARKS.includes(line.charAt(0));
    // "\ No newline at end of file" is no line, and an unchanged line is both old and new.
    if (line.startsWith('\\')) return true;
    this.linesLeft -= line.startsWith(' ') ? 2 : 1;
    return true;
  }
}

/** A merge's hunk has no plain count, and lasts until the next file or commit. */
function lengthOf(header: string): number {
  const counts = HUNK_HEADER.exec(header);
  if (!counts) return Infinity;
  const [, oldLines = 1, newLines = 1] = counts;
  return Number(oldLines) + Number(newLines);
}

function isSecretPair(oldName = '', newName = ''): boolean {
  return (
    oldName.startsWith('--- ') && newName.startsWith('+++ ') && [oldName, newName].some(namesSecret)
  );
}

/** Names may be quoted, hold spaces and lack `a/` and `b/`, so the whole and each word count. */
function namesSecret(line: string): boolean {
  const afterMark = line.slice(line.indexOf(' ') + 1);
  const withoutEscapes = afterMark.replace(/\\./g, '_');
  const names = withoutEscapes.replace(/["\t]/g, '');
  return [names, ...names.split(' ')].some(isSecret);
}
