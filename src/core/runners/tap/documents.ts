export const LINE_BREAK = /\r?\n/;
const VERSION = /^TAP version \d+$/;
const PLAN = /^1\.\.\d+( |$)/;
const RESULT = /^(not )?ok( |$)/;
const FIRST_RESULT = /^(not )?ok 1( |$)/;

interface TapDocument {
  lines: string[];
  hasVersion: boolean;
  hasPlan: boolean;
  hasResults: boolean;
}

/** The TAP documents in a command's output, one for each program that printed one. */
export function splitTapDocuments(output: string): string[] {
  const documents: TapDocument[] = [];
  for (const line of output.split(LINE_BREAK)) {
    let current = documents.at(-1);
    if (!current || startsAnother(line, current)) {
      current = { lines: [], hasVersion: VERSION.test(line), hasPlan: false, hasResults: false };
      documents.push(current);
    }
    current.lines.push(line);
    current.hasPlan ||= PLAN.test(line);
    current.hasResults ||= RESULT.test(line);
  }
  return documents.filter(isTap).map(({ lines }) => lines.join('\n'));
}

function startsAnother(line: string, { hasPlan, hasResults }: TapDocument): boolean {
  if (VERSION.test(line)) return true;
  if (!hasPlan) return false;
  return PLAN.test(line) || (hasResults && FIRST_RESULT.test(line));
}

function isTap({ hasVersion, hasPlan, hasResults }: TapDocument): boolean {
  return hasVersion || (hasPlan && hasResults);
}
