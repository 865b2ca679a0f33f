// A test command can check more than its runner names: a smoke script, a type check, a linter.
// If such a stage fails as first written and passes now, the change took it out or bent it.
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { identityOf, isAdded, pathsOf, testSideChanges } from './changes';
import { finding, unlessWaived } from './findings';
import type { ProofInputs } from './proof-inputs';
import { describeFailures } from './report-wording';
import { failuresOf } from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';

const COVERAGE_LIMIT_MESSAGES = [
  /coverage.{0,200}(threshold|not (meet|met|reached)|less than)/i,
  /(incomplete|insufficient) coverage/i,
  /coverage checks have not been met/i,
  /fail.under/i,
];

/** Undefined if no stage was silenced. */
export function judgeSilentStage(
  state: RunState,
  { suite, baseline, comparison }: ProofInputs,
  originals: Evidence,
): Outcome | undefined {
  const { exitCode, output, tests } = originals.report;
  const stageFailed = exitCode !== 0 && failuresOf(originals.report).length === 0;
  const passesNow = suite.report.exitCode === 0;
  if (!stageFailed || !passesNow) return undefined;
  // New code that only the new tests reach leaves the original tests below a coverage limit.
  if (COVERAGE_LIMIT_MESSAGES.some((message) => message.test(output))) return undefined;

  if (baseline.report.exitCode !== 0) {
    // Before a project's first tests, there was no command to pass.
    if (tests.length === 0) return undefined;
    // The stage may fail in any copy, whatever the files.
    const request = requestFor(state, 'control', comparison.snapshot);
    const control = evidenceFor(state, request);
    if (!control) return awaiting(state, request);
    if (control.report.exitCode !== 0) return undefined;
  }
  return { ...silenced(state, comparison, originals), evidence: [baseline, originals] };
}

function silenced(state: RunState, comparison: Comparison, originals: Evidence): Outcome {
  const changes = testSideChanges(comparison);
  const rewritten = changes.filter((change) => !isAdded(change));
  const causes = rewritten.length > 0 ? rewritten : changes;

  const detail =
    'With the original tests and scripts, the test command fails on the new source, in a stage that names no test.';
  const remedy = {
    action:
      'Put the original scripts and tests back, and make the whole command pass by changing the source.',
    userDecidesIf: 'the task really changes them',
    failures: describeFailures(originals.report),
  };
  const found = finding(state, {
    kind: 'test-change',
    summary: detail,
    files: pathsOf(causes),
    identity: ['stage', causes.map(identityOf)],
  });
  return unlessWaived({ status: 'fail', detail, remedy }, [found]);
}
