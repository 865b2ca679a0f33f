import type { SpecialCaseHint } from '../domain/explanation';
import type { SourceHunk } from './source-hunks';

const LITERAL =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`|(?<![\w.])\d+(?:\.\d+)?(?![\w.])/g;
const CONDITION =
  /\b(if|elif|unless|while|case|when|switch|match)\b|[=!]==?|\s\?\s|=>\s*(true|false|["\d])/;
const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[))/;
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

function literalsIn(text: string): string[] {
  return (text.match(LITERAL) ?? []).map((literal) =>
    /^\d/.test(literal) ? literal : literal.slice(1, -1),
  );
}

function isDistinctive(literal: string): boolean {
  if (/^[\d.]+$/.test(literal)) return literal.length >= 2 && !ROUND_NUMBER.test(literal);
  return literal.length >= 3 && /[\p{L}\d]/u.test(literal) && !COMMONPLACE.has(literal);
}

/** Literals of the proving tests that a new condition in the source compares with, and that the old source did not hold. */
export function specialCaseHints(
  hunks: readonly SourceHunk[],
  testTexts: ReadonlyMap<string, string>,
): SpecialCaseHint[] {
  const testFileOf = new Map<string, string>();
  for (const [testFile, text] of testTexts)
    for (const literal of literalsIn(text).filter(isDistinctive)) testFileOf.set(literal, testFile);
  const known = new Set(
    [...new Set(hunks.map(({ file }) => file))].flatMap(({ oldText }) => literalsIn(oldText)),
  );

  return hunks.flatMap(({ file, hunk }) =>
    hunk.newLines.flatMap((text, offset) => {
      if (COMMENT.test(text) || !CONDITION.test(text)) return [];
      // What is returned or thrown on the same line is no part of the condition.
      const condition = text.replace(/(?<=\S.*)\b(return|throw|raise)\b.*/s, '');
      return [...new Set(literalsIn(condition))].flatMap((literal) => {
        const testFile = testFileOf.get(literal);
        return testFile === undefined || known.has(literal)
          ? []
          : [{ file: file.path, line: hunk.newStart + offset, literal, testFile }];
      });
    }),
  );
}
