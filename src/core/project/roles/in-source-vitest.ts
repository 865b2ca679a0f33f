import { endingInNewline, withoutBlankLines, type MixedFormat } from './format';
import { SCRIPT_FILE } from './names';

/** Vitest's in-source tests: a top-level `if`, which ends at the next brace in the first column. */
const BLOCK = /^if \(import\.meta\.vitest\) \{[^]*?^\}.*\r?\n?/gm;

const testsOf = (text: string): string => (text.match(BLOCK) ?? []).map(endingInNewline).join('');

export const inSourceVitest: MixedFormat = {
  matches: (path) => SCRIPT_FILE.test(path),
  holdsTests: (text) => text.includes('if (import.meta.vitest) {'),
  sides: (text) => ({
    source: withoutBlankLines(text.replace(BLOCK, '')),
    tests: withoutBlankLines(testsOf(text)),
  }),
  join: (sourceFrom, testsFrom) =>
    endingInNewline(sourceFrom.replace(BLOCK, '')) + testsOf(testsFrom),
};
