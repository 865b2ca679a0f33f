import type { FinalResults, Parser, Result } from 'tap-parser';
import { MOST_THROWN, NAME_SEPARATOR } from '../../../hooks/protocol';
import type { Findings, TestRecord, Thrown } from '../javascript/records';
import { thrownOf } from './diagnostic';
import { LINE_BREAK } from './documents';

export const TAP_CHARACTERS = 32 * 1024 * 1024;
const LONGEST_LINE = 2000;
const DEEPEST_INDENT = 100;
const UNNAMED = '(unnamed)';
const OTHER_LINE_BREAK = /[\r\u2028\u2029]/g;
const LEADING_HASH = /^#/;
const LEADING_DASH = /^- /;
const TAPE_OPENING = /^TAP version 13\r?\n# /m;
const TAPE_TOTAL = /^# tests \d+$/m;
const SUMMARY_COMMENT =
  /^(Subtest\b|(tests|pass|fail|skip|todo|ok)\b\s*\d*$|time=|\{ total|failed \d+ (of|test))/;

/**
 * A test is a subtest, or else the assertions under one `# name` comment, or else one assertion.
 * Numbers are never part of a name.
 */
export async function readTap(tap: string, file: string): Promise<Findings> {
  const tests: TestRecord[] = [];
  const flaw = await parseInto(tests, tap, file);
  const subject = file ? `The TAP output of ${file}` : 'The TAP output';
  return { tests, errors: [], gap: flaw && `${subject} ${flaw}.` };
}

/** Returns what is wrong with the text. */
async function parseInto(
  tests: TestRecord[],
  tap: string,
  file: string,
): Promise<string | undefined> {
  if (tap.length > TAP_CHARACTERS) return 'is too long to read';
  const { Parser } = await import('tap-parser');
  const parser = new Parser({ preserveWhitespace: false });
  const top = new Level(tests, file, []);
  top.listenTo(parser);
  // tape and its kin put each test's name in a comment. Elsewhere a comment is only a remark.
  if (TAPE_OPENING.test(tap) && TAPE_TOTAL.test(tap)) top.groupByComments(parser);
  try {
    for (const whole of tap.split(LINE_BREAK)) {
      const line = whole.slice(0, LONGEST_LINE).replace(OTHER_LINE_BREAK, ' ');
      const indent = line.length - line.trimStart().length;
      if (indent < DEEPEST_INDENT) parser.write(`${line}\n`);
    }
    parser.end();
  } catch {
    return 'is malformed';
  }
  return flawOf(parser.results);
}

function flawOf(results: FinalResults | null): string | undefined {
  if (results?.bailout) return 'ends with "Bail out!"';
  const { start, end, skipAll, comment } = results?.plan ?? {};
  // The parser makes up a plan for a text that has none.
  const isMadeUp = skipAll && comment === 'no tests found';
  if (typeof start !== 'number' || typeof end !== 'number' || isMadeUp) {
    return 'has no plan, so it may be cut off';
  }
  const planned = end - start + 1;
  if (planned === results?.count) return undefined;
  return `planned ${planned} results and has ${results?.count}`;
}

/** The test points of the document itself, or of one subtest. */
class Level {
  /** Those of its assertions, which are the enclosing subtest's failures. */
  private readonly failures: Thrown[] = [];
  /** The subtest that the next test point closes. */
  private subtest: Level | undefined;
  /** The last comment that named a test, and that test once it has an assertion. */
  private group: { name: string; test?: TestRecord } | undefined;

  constructor(
    private readonly tests: TestRecord[],
    private readonly file: string,
    private readonly names: string[],
  ) {}

  listenTo(parser: Parser): void {
    parser.on('child', (child: Parser) => {
      this.subtest = new Level(this.tests, this.file, [...this.names, child.name || UNNAMED]);
      this.subtest.listenTo(child);
    });
    parser.on('assert', (result: Result) => {
      this.note(result);
      this.subtest = undefined;
    });
  }

  groupByComments(parser: Parser): void {
    parser.on('comment', (comment: string) => {
      const name = comment.replace(LEADING_HASH, '').trim();
      if (!SUMMARY_COMMENT.test(name)) this.group = { name };
    });
  }

  private note(result: Result): void {
    const status = statusOf(result);
    const thrown = status === 'failed' ? this.causesOf(result) : [];
    if (this.failures.length < MOST_THROWN) this.failures.push(...thrown);
    const ownName = result.name.replace(LEADING_DASH, '') || UNNAMED;
    const name = [...this.names, ownName].join(NAME_SEPARATOR);
    const test: TestRecord = { type: 'test', file: this.file, name, status, thrown };

    if (this.subtest) this.tests.push(test);
    else if (this.names.length === 0) this.noteTopAssertion(test);
    // A subtest that did not run looks like an assertion.
    else if (status === 'skipped' || status === 'todo') this.tests.push(test);
  }

  private causesOf(result: Result): Thrown[] {
    const ofSubtest = this.subtest?.failures ?? [];
    return ofSubtest.length > 0 ? ofSubtest : [thrownOf(result)];
  }

  private noteTopAssertion(assertion: TestRecord): void {
    const { group } = this;
    if (!group) {
      this.tests.push(assertion);
    } else if (group.test) {
      merge(group.test, assertion);
    } else {
      group.test = { ...assertion, name: group.name };
      this.tests.push(group.test);
    }
  }
}

function statusOf({ todo, skip, ok }: Result): TestRecord['status'] {
  if (todo) return 'todo';
  if (skip) return 'skipped';
  return ok ? 'passed' : 'failed';
}

function merge(test: TestRecord, { status, thrown = [] }: TestRecord): void {
  const hasRun = status === 'passed' || status === 'failed';
  if (hasRun && test.status !== 'failed') test.status = status;
  test.thrown = [...(test.thrown ?? []), ...thrown].slice(0, MOST_THROWN);
}
