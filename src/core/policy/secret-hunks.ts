import { isCutLine, MID_LINE } from '../domain/output-cut';
import { isSecret } from './secret-files';

const FILE_HEADER = /^diff --(?:git|cc|combined) /;
const NAMING_LINE = /^(?:diff --(?:git|cc|combined)|---|\+\+\+|(?:rename|copy) (?:from|to)) (.*)$/s;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const COMMIT_HEADER = /^commit [0-9a-f]{7,64}\b/;
const HUNK_MARKS = [' ', '+', '-', '\\', MID_LINE];
const LONGEST_NAMES = 8192;

const SECRET_NOTE = '[The changes to this secret file are left out.]';
const CUT_NOTE = '[The lines after the cut are left out: they may belong to a secret file.]';

/** Leaves the hunks of secret files out of what git printed. Give it the output as `runProcess` returned it, before any other cut. */
export function withoutSecretHunks(output: string): string {
  const lines = output.split('\n');
  const hasDiffs = lines.some((line) => FILE_HEADER.test(line));
  const kept: string[] = [];
  /** Set while the present file is secret, or not known. */
  let note: string | undefined;
  let hunk: Hunk | undefined;
  for (const line of lines) {
    if (isCutLine(line)) {
      note = CUT_NOTE;
      hunk = new Hunk(hasDiffs ? Infinity : 0);
      kept.push(line);
      continue;
    }
    if (FILE_HEADER.test(line)) note = hunk = undefined;
    if (line.startsWith('@@')) hunk = new Hunk(lengthOf(line));
    else if (hunk && !hunk.takes(line)) hunk = undefined;
    if (!hunk && namesSecret(line)) note = SECRET_NOTE;

    if (!hunk || !note) kept.push(line);
    else if (kept.at(-1) !== note) kept.push(note);
  }
  return kept.join('\n');
}

/** Tells where a hunk ends. Marks alone cannot: a carriage return in a file's line wipes out that line's mark. */
class Hunk {
  /** `owed` counts the old and the new lines still to come. */
  constructor(private owed: number) {}

  takes(line: string): boolean {
    if (this.owed === Infinity) return !COMMIT_HEADER.test(line);
    if (this.owed <= 0) return HUNK_MARKS.includes(line.charAt(0)) && !line.startsWith('--- ');
    if (!line.startsWith('\\')) this.owed -= line.startsWith(' ') ? 2 : 1;
    return true;
  }
}

/** A merge's hunk has no plain count, and lasts until the next file or commit. */
function lengthOf(header: string): number {
  const counts = HUNK_HEADER.exec(header);
  return counts ? Number(counts[1] ?? 1) + Number(counts[2] ?? 1) : Infinity;
}

/** Names may hold spaces and may lack `a/` and `b/`, so each place where one could start or end is tried. */
function namesSecret(line: string): boolean {
  const names = NAMING_LINE.exec(line)?.[1];
  if (names === undefined) return false;
  return names.slice(0, LONGEST_NAMES).split(/[ \t"]/).some(isSecret);
}
