// The assertions that a test could pass without coming to.
import { createHash } from 'node:crypto';
import type { Evidence } from '../domain/evidence';
import type { Bypassable } from '../domain/test-edits';
import type { TestReport, TestResult } from '../domain/tests';
import { parseSource } from '../syntax';
import { canBeBypassed } from '../syntax/assertion-strength';
import type { Assertion } from '../syntax/assertions';
import { type DeclaredTest, outlineTests } from '../syntax/test-outline';
import { assertionCode } from '../syntax/test-pairs';
import type { Workspace } from '../workspace';
import { textOf } from './texts';

const KEY_LENGTH = 12;

/** Notes, for each failure at the base, whether its test could pass without that assertion. */
export async function withBypassableFailures(
  { request, report }: Evidence,
  workspace: Workspace,
): Promise<TestReport> {
  if (request.purpose !== 'baseline') return report;
  const byFile = new Map<string, BypassableAssertion[]>();
  const tests: TestResult[] = [];
  for (const test of report.tests) {
    const { file, failure } = test;
    const location = failure?.location;
    if (!failure || location?.file !== file) {
      tests.push(test);
      continue;
    }
    if (!byFile.has(file)) {
      const text = await textOf(workspace, await workspace.versionAt(request.snapshot, file));
      byFile.set(file, await bypassableIn(file, text));
    }
    const { line } = location;
    const failed = byFile
      .get(file)
      ?.findLast(({ place, last }) => place.line <= line && line <= last);
    tests.push(failed ? { ...test, failure: { ...failure, bypassable: failed.place } } : test);
  }
  return { ...report, tests };
}

interface BypassableAssertion {
  place: Bypassable;
  last: number;
}

export async function bypassableIn(
  file: string,
  text: string | null | undefined,
): Promise<BypassableAssertion[]> {
  const parsed = text ? await parseSource(file, text) : undefined;
  if (parsed?.status !== 'parsed') return [];
  return outlineTests(parsed).flatMap((test) =>
    test.assertions
      .filter((assertion) => mustBeEvaluated(assertion) && canBeBypassed(assertion, test.body))
      .map((assertion) => ({
        place: { file, line: assertion.node.startLine, key: keyOf(test, assertion) },
        last: assertion.node.endLine,
      })),
  );
}

/** A passing test never reaches a bare failure, so a guard counts only on a line of its own. */
function mustBeEvaluated({ matcher, node }: Assertion): boolean {
  if (matcher !== 'if') return matcher !== 'fail';
  const branch = node.field('consequence');
  const [first = branch] = /block$/.test(branch?.type ?? '') ? (branch?.namedChildren ?? []) : [];
  const followsElse = node.fieldName === 'alternative' || node.parent?.type === 'else_clause';
  return !followsElse && first?.startLine !== node.startLine;
}

function keyOf({ suites, name }: DeclaredTest, assertion: Assertion): string {
  const identity = JSON.stringify([suites, name, assertionCode(assertion)]);
  return createHash('sha256').update(identity).digest('hex').slice(0, KEY_LENGTH);
}
