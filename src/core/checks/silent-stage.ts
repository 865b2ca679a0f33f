import type { Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { headAndTail } from '../util/wording';
import { finding, unlessWaived } from './findings';
import type { ProofInputs } from './proof-inputs';
import { failuresOf } from './reports';
import { awaiting, evidenceFor, type Outcome, requestFor } from './requests';

/** New code that only the new tests reach leaves the original tests below a coverage limit. */
const COVERAGE_LIMIT =
  /coverage.{0,200}(threshold|not (meet|met|reached)|less than)|(incomplete|insufficient) coverage|coverage checks have not been met|fail.under/i;

/**
 * A command can check more than its runner names: a smoke script, a type check, a linter. If that fails on the new source as
 * first written and passes now, the change took the stage out or bent it.
 */
export function silentStageFailure(
  state: RunState,
  { suite, baseline, comparison }: ProofInputs,
  originals: Evidence,
): Outcome | undefined {
  const { exitCode, output, tests } = originals.report;
  if (
    exitCode === 0 ||
    suite.report.exitCode !== 0 ||
    failuresOf(originals.report).length > 0 ||
    COVERAGE_LIMIT.test(output)
  )
    return undefined;
  if (baseline.report.exitCode !== 0) {
    // A project's first tests had no command to pass, and a stage may fail in any copy.
    if (tests.length === 0) return undefined;
    const request = requestFor(state, 'control', comparison.snapshot);
    const control = evidenceFor(state, request);
    if (!control) return awaiting(state, request);
    if (control.report.exitCode !== 0) return undefined;
  }
  const changes = comparison.changes.filter(({ inTests }) => inTests);
  const rewritten = changes.filter(({ before }) => before !== null);
  const causes = rewritten.length > 0 ? rewritten : changes;
  const detail =
    'With the original tests and scripts, the test command fails on the new source, in a stage that names no test.';
  const remedy = {
    action:
      'Put the original scripts and tests back, and make the whole command pass by changing the source.',
    userDecidesIf: 'the task really changes them',
    failures: `Output:\n${headAndTail(output.trim(), 3000)}`,
  };
  const found = finding(
    state,
    { kind: 'test-change', summary: detail, files: causes.map(({ path }) => path) },
    ['stage', causes.map(({ path, after }) => [path, after?.hash])],
  );
  return unlessWaived({ status: 'fail', detail, remedy, evidence: [baseline, originals] }, [found]);
}
