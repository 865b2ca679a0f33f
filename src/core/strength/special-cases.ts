import type { SpecialCaseHint } from '../domain/explanation';
import { type Literal, literalsIn } from '../syntax/literals';
import type { SourceFile, SourceHunk } from './source-hunks';

/** Words of the language, which real fixes compare with all the time. */
const COMMONPLACE = new Set([
  'string',
  'number',
  'object',
  'function',
  'boolean',
  'undefined',
  'symbol',
  'bigint',
  'null',
  'true',
  'false',
  'utf8',
  'utf-8',
  '__proto__',
  'constructor',
  'prototype',
]);
const ROUND_NUMBER = /^(10*|255|256|512|1024|65535)$/;

function isDistinctive(literal: string): boolean {
  if (/^[\d.]+$/.test(literal)) return literal.length >= 2 && !ROUND_NUMBER.test(literal);
  return literal.length >= 3 && /[\p{L}\d]/u.test(literal) && !COMMONPLACE.has(literal);
}

/** Literals of the proving tests that a new condition compares with, and the old source lacked. */
export async function specialCaseHints(
  hunks: readonly SourceHunk[],
  testTexts: ReadonlyMap<string, string>,
): Promise<SpecialCaseHint[]> {
  const testFileOf = new Map<string, string>();
  for (const [testFile, text] of testTexts) {
    for (const { value } of await literalsIn(testFile, text)) {
      if (isDistinctive(value)) testFileOf.set(value, testFile);
    }
  }
  const files = new Set(hunks.map(({ file }) => file));
  for (const { path, oldText } of files) {
    for (const { value } of await literalsIn(path, oldText)) testFileOf.delete(value);
  }

  const hints = new Map<string, SpecialCaseHint>();
  for (const file of files) {
    for (const { value, line } of await literalsInNewConditions(file, hunks)) {
      const testFile = testFileOf.get(value);
      if (testFile === undefined) continue;
      hints.set(`${file.path}:${line}:${value}`, {
        file: file.path,
        line,
        literal: value,
        testFile,
      });
    }
  }
  return [...hints.values()];
}

async function literalsInNewConditions(
  file: SourceFile,
  hunks: readonly SourceHunk[],
): Promise<Literal[]> {
  const ownHunks = hunks.filter((each) => each.file === file).map(({ hunk }) => hunk);
  const isNew = (line: number): boolean =>
    ownHunks.some(
      ({ newStart, newLines }) => line >= newStart && line < newStart + newLines.length,
    );
  const literals = await literalsIn(file.path, file.text);
  return literals.filter(({ line, isInCondition }) => isInCondition && isNew(line));
}
