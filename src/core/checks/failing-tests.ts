import type { Finding } from '../domain/checks';
import type { Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { counted, quoted } from '../util/wording';
import { finding, unlessWaived } from './findings';
import { describeFailures, firstLine, namesOf } from './report-wording';
import { failureKey, failuresOf, hasPassed, passingKeys, without } from './reports';
import { baselineOf, requestFor } from './requests';
import type { Outcome } from './rule';
import { runBeforeBlame } from './second-chance';

/** A whole run with failures. They can be waived if all failed in the same way at the base. */
export function judgeFailingTests(state: RunState, suite: Evidence): Outcome {
  const { report } = suite;
  const failures = failuresOf(report);
  const fail = failures.length === 1 ? 'fails' : 'fail';
  const remedy = {
    action: 'Make every test pass, by changing the source.',
    failures: describeFailures(report),
  };
  const outcome: Outcome = {
    status: 'fail',
    detail: `${counted(failures.length, 'test')} ${fail}: ${namesOf(failures)}.`,
    remedy,
    tests: failures,
  };
  const baseline = baselineOf(state);
  if (!baseline) return { ...outcome, needs: requestFor(state, 'baseline', state.base) };

  const newFailures = without(failures, failuresOf(baseline.report), failureKey);
  const oldFailures = without(failures, newFailures, failureKey);
  const passedAtBase = passingKeys(baseline.report);
  if (newFailures.every((test) => passedAtBase.has(testKey(test)))) {
    const needs = runBeforeBlame(state, suite, newFailures);
    if (needs) return { ...outcome, needs };
  }
  if (oldFailures.length === 0) return outcome;
  if (newFailures.length > 0) {
    return {
      ...outcome,
      detail: `New failures: ${namesOf(newFailures)}. Failing at the base too: ${namesOf(oldFailures)}.`,
      remedy: { action: 'Mend the new failures.', failures: describeFailures(report, newFailures) },
    };
  }

  const detail = `${namesOf(oldFailures, 10)} ${fail}, in the same way as at the base.`;
  if (!report.tests.some(hasPassed)) return { ...outcome, detail: `${detail} No test passes.` };

  const userDecidesIf = 'these failures are no part of the task';
  const findings = oldFailures.map((test) => preexistingFailure(state, test));
  return unlessWaived({ ...outcome, detail, remedy: { ...remedy, userDecidesIf } }, findings);
}

function preexistingFailure(state: RunState, test: TestResult): Finding {
  const found = finding(state, {
    kind: 'preexisting-failure',
    summary: `${quoted(test.name)} failed before this change too: ${firstLine(test.failure)}`,
    files: [],
    identity: failureKey(test),
  });
  return { ...found, waived: found.waived || state.options.allowPreexisting };
}
