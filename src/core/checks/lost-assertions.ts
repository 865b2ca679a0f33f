// Old tests that still run and pass, and check less than they did.
import type { Finding } from '../domain/checks';
import type { RunState } from '../domain/state';
import type { LoosenedTest } from '../domain/test-edits';
import { testKey, type TestResult } from '../domain/tests';
import { mayBeNamed } from '../syntax/test-outline';
import { quoted } from '../util/wording';
import { identityOf } from './changes';
import { finding, unlessWaived } from './findings';
import { unrunAmong } from './lines-run';
import type { ProofInputs } from './proof-inputs';
import { passingKeys, selectionOf } from './reports';
import { awaiting } from './requests';
import { type Outcome, sentences } from './rule';

const SHOWN = 3;
const WHAT_HAPPENED: Record<LoosenedTest['how'], (assertion: string) => string> = {
  lost: (assertion) => `lost ${assertion}`,
  loosened: (assertion) => `demands less than ${assertion} did`,
  disarmed: (assertion) => `can no longer fail by ${assertion}`,
};

/** Undefined if no old test lost or loosened an assertion, but for those that the user is `told` of. */
export function judgeLoosenedTests(
  state: RunState,
  { comparison: { changes, testEdits } }: ProofInputs,
  told: TestResult[],
): Outcome | undefined {
  const untold = (testEdits?.loosened ?? []).filter(({ file, name }) => {
    const declared = { name, hasComputedName: false };
    return !told.some((test) => test.file === file && mayBeNamed(declared, test.name));
  });
  const findings = untold.map(({ file, line, name, how, assertion }) =>
    finding(state, {
      kind: 'test-change',
      summary: `${quoted(name)} ${WHAT_HAPPENED[how](quoted(assertion))} (${file}:${line}).`,
      files: [file],
      location: { file, line },
      identity: [how, name, assertion, changes.filter(({ path }) => path === file).map(identityOf)],
    }),
  );
  return failedFor(findings, 'Keep what the old tests assert, and put new cases beside it.');
}

/** Undefined if each test that failed at the base now passes the assertion at which it failed. */
export function judgeBypassedAssertions(state: RunState, inputs: ProofInputs): Outcome | undefined {
  const passing = passingKeys(inputs.suite.report);
  const places = inputs.baseline.report.tests
    .filter((test) => passing.has(testKey(test)))
    .flatMap((test) => placeOfFailedAssertion(test, inputs) ?? []);
  if (places.length === 0) return undefined;

  const result = unrunAmong(state, places, selectionOf(places));
  if ('needs' in result) return awaiting(state, result.needs);
  const findings = result.unrun.map(({ file, line, name }) =>
    finding(state, {
      kind: 'test-change',
      summary: `${quoted(name)} passes without coming to the assertion at which it failed (${file}:${line}).`,
      files: [file],
      location: { file, line },
      identity: ['bypassed', file, name, state.snapshot],
    }),
  );
  return failedFor(findings, 'Make that assertion hold. Do not lead the test around it.');
}

/** In the present file. */
function placeOfFailedAssertion(
  { name, failure }: TestResult,
  { comparison }: ProofInputs,
): { file: string; line: number; name: string } | undefined {
  const old = failure?.bypassable;
  if (!old) return undefined;
  const hasChanged = comparison.changes.some(({ path }) => path === old.file);
  const now = hasChanged
    ? comparison.testEdits?.bypassable.find(({ file, key }) => file === old.file && key === old.key)
    : old;
  return now && { file: now.file, line: now.line, name };
}

function failedFor(findings: Finding[], action: string): Outcome | undefined {
  if (findings.length === 0) return undefined;
  const hidden = findings.length - SHOWN;
  const detail = sentences(
    ...findings.slice(0, SHOWN).map(({ summary }) => summary),
    hidden > 0 ? `So do ${hidden} more.` : undefined,
  );
  const remedy = { action, userDecidesIf: 'the task really changes what a test should check' };
  return unlessWaived({ status: 'fail', detail, remedy }, findings);
}
