import { inspect } from 'node:util';
import type { FinalResults, Parser, Result } from 'tap-parser';
import * as z from 'zod';
import { NAME_SEPARATOR } from '../../../hooks/protocol';
import type { Findings, TestRecord, Thrown } from '../javascript/records';

export const TAP_CHARACTERS = 32 * 1024 * 1024;
const LONGEST_LINE = 2000;
const DEEPEST_INDENT = 100;
const SUMMARY_COMMENT =
  /^(Subtest\b|(tests|pass|fail|skip|todo|ok)\b\s*\d*$|time=|\{ total|failed \d+ (of|test))/;

const text = z.string().optional().catch(undefined);
const diagnosticSchema = z.looseObject({
  message: text,
  error: text,
  type: text,
  name: text,
  stack: text,
  diff: text,
  at: z
    .object({
      fileName: text,
      file: text,
      lineNumber: z.number().optional(),
      line: z.number().optional(),
    })
    .optional()
    .catch(undefined),
});

/** The TAP documents in a command's output, one for each program that printed one. */
export function splitTapDocuments(output: string): string[] {
  const documents: {
    lines: string[];
    hasPlan: boolean;
    hasResults: boolean;
    hasVersion: boolean;
  }[] = [];
  for (const line of output.split(/\r?\n/)) {
    const isVersion = /^TAP version \d+$/.test(line);
    const isPlan = /^1\.\.\d+( |$)/.test(line);
    const isResult = /^(not )?ok( |$)/.test(line);
    let last = documents.at(-1);
    if (
      !last ||
      isVersion ||
      (last.hasPlan && (isPlan || (last.hasResults && /^(not )?ok 1( |$)/.test(line))))
    ) {
      last = { lines: [], hasPlan: false, hasResults: false, hasVersion: isVersion };
      documents.push(last);
    }
    last.lines.push(line);
    last.hasPlan ||= isPlan;
    last.hasResults ||= isResult;
  }
  return documents
    .filter(({ hasVersion, hasPlan, hasResults }) => hasVersion || (hasPlan && hasResults))
    .map(({ lines }) => lines.join('\n'));
}

/** A test is a subtest, or else the assertions under one `# name` comment, or else one assertion. Numbers are never part of a name. */
export async function readTap(tap: string, file: string): Promise<Findings> {
  const findings: Findings = { tests: [], errors: [] };
  const where = file ? `of ${file} ` : '';
  if (tap.length > TAP_CHARACTERS)
    return { ...findings, gap: `The TAP output ${where}is too long to read.` };
  const { Parser } = await import('tap-parser');
  const parser = new Parser({ preserveWhitespace: false });
  // tape and its kin put each test's name in a comment, and sum up in `# tests`. Elsewhere a comment is only a remark.
  collect(
    parser,
    file,
    [],
    findings.tests,
    /^# tests \d+$/m.test(tap) && /^TAP version 13\r?\n# /m.test(tap),
  );
  try {
    const lines = tap
      .split(/\r?\n/)
      .map((line) => line.slice(0, LONGEST_LINE).replace(/[\r\u2028\u2029]/g, ' '));
    for (const line of lines)
      if (line.length - line.trimStart().length < DEEPEST_INDENT) parser.write(`${line}\n`);
    parser.end();
  } catch {
    return { ...findings, gap: `The TAP output ${where}is malformed.` };
  }
  const flaw = flawOf(parser.results);
  return { ...findings, gap: flaw && `The TAP output ${where}${flaw}.` };
}

function flawOf(results: FinalResults | null): string | undefined {
  if (results?.bailout) return 'ends with "Bail out!"';
  const { start, end, skipAll, comment } = results?.plan ?? {};
  if (
    typeof start !== 'number' ||
    typeof end !== 'number' ||
    (skipAll && comment === 'no tests found')
  )
    return 'has no plan, so it may be cut off';
  const planned = end - start + 1;
  return planned === results?.count
    ? undefined
    : `planned ${planned} results and has ${results?.count}`;
}

/** Returns the failures of the assertions at this level, which are the enclosing subtest's. */
function collect(
  parser: Parser,
  file: string,
  names: string[],
  tests: TestRecord[],
  groupsByComment = false,
): Thrown[] {
  const failures: Thrown[] = [];
  let subtest: Thrown[] | undefined;
  let heading: string | undefined;
  let group: TestRecord | undefined;
  parser.on(
    'child',
    (child: Parser) =>
      (subtest = collect(child, file, [...names, child.name || '(unnamed)'], tests)),
  );
  parser.on('comment', (comment: string) => {
    const title = comment.replace(/^#/, '').trim();
    if (groupsByComment && !SUMMARY_COMMENT.test(title)) [heading, group] = [title, undefined];
  });
  parser.on('assert', (result: Result) => {
    const status = result.todo ? 'todo' : result.skip ? 'skipped' : result.ok ? 'passed' : 'failed';
    const thrown = status !== 'failed' ? [] : subtest?.length ? subtest : [describeResult(result)];
    if (failures.length < 10) failures.push(...thrown);
    const name = [...names, result.name.replace(/^- /, '') || '(unnamed)'].join(NAME_SEPARATOR);
    const isSkippedSubtest = status !== 'passed' && status !== 'failed';
    if (subtest || (names.length > 0 && isSkippedSubtest))
      tests.push({ type: 'test', file, name, status, thrown });
    else if (names.length === 0 && group) join(group, status, thrown);
    else if (names.length === 0) {
      const test: TestRecord = { type: 'test', file, name: heading ?? name, status, thrown };
      tests.push(test);
      if (heading !== undefined) group = test;
    }
    subtest = undefined;
  });
  return failures;
}

function join(group: TestRecord, status: TestRecord['status'], thrown: Thrown[]): void {
  if (status === 'failed' || (status === 'passed' && group.status !== 'failed'))
    group.status = status;
  group.thrown = [...(group.thrown ?? []), ...thrown].slice(0, 10);
}

function describeResult(result: Result): Thrown {
  const diagnostic = diagnosticSchema.safeParse(result.diag).data ?? {};
  const { at, type, name, stack = '', diff, message, error } = diagnostic;
  const place = at && `${at.fileName ?? at.file}:${at.lineNumber ?? at.line}:1`;
  // node-tap writes frames without "at".
  const frames = (stack || place || '')
    .split('\n')
    .map((line) => (line.trimStart().startsWith('at ') ? line : `at ${line.trim()}`));
  const show = (value: unknown): string =>
    inspect(value, { depth: 4, breakLength: Infinity }).slice(0, LONGEST_LINE);
  const [actualKey, expectedKey] =
    'found' in diagnostic || 'wanted' in diagnostic ? ['found', 'wanted'] : ['actual', 'expected'];
  const values =
    actualKey in diagnostic || expectedKey in diagnostic
      ? { actual: show(diagnostic[actualKey]), expected: show(diagnostic[expectedKey]) }
      : {};
  const kind = [type, name].find((candidate) => candidate?.endsWith('Error')) ?? 'AssertionError';
  return {
    message: [`${kind}: ${result.name}`, message, error, diff].filter(Boolean).join('\n'),
    stack: frames.join('\n'),
    ...values,
  };
}
