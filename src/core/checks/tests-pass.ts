import type { Finding } from '../domain/checks';
import { type Evidence, evidenceKey } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { counted, listedNames, quoted, shortened } from '../util/wording';
import { finding, unlessWaived } from './findings';
import {
  describeFailures,
  distinct,
  failuresOf,
  firstLine,
  hasPassed,
  namesOf,
  without,
} from './reports';
import { awaiting, baselineOf, type Outcome, requestFor, suiteOf } from './requests';
import { unmetTargets } from './targets';
import type { Rule } from './rule';

export const NO_TESTS: Outcome = {
  status: 'unavailable',
  detail: 'This project has no test command.',
};

export const testsPass: Rule = { id: 'tests-pass', title: 'Tests pass', judge: judgeTestsPass };

function judgeTestsPass(state: RunState): Outcome {
  if (!state.options.testCommand) return NO_TESTS;
  const suite = suiteOf(state);
  if (!suite) return awaiting(state, requestFor(state, 'suite', state.snapshot));
  return { evidence: [suite], ...judgeRun(state, suite) };
}

function judgeRun(state: RunState, suite: Evidence): Outcome {
  const { report, request } = suite;
  const command = quoted(request.command);
  const failures = failuresOf(report);
  const failing = failures.length > 0 ? ` Failing: ${namesOf(failures)}.` : '';
  const fail = (detail: string, advice: string): Outcome => ({
    status: 'fail',
    detail,
    remedy: { action: advice, failures: describeFailures(report) },
    tests: failures,
  });

  if (report.ending === 'setup-fault')
    return {
      status: 'unavailable',
      detail: `Set-up fault: ${report.gap ?? `${command} could not be run.`}`,
    };
  if (report.ending === 'cancelled') {
    return {
      status: 'unavailable',
      detail: `${report.gap ?? 'The run was cut off.'} If the tests rewrite a file each time, have git ignore it.`,
    };
  }
  if (report.ending === 'timeout')
    return fail(
      `${command} timed out.${failing}`,
      `The whole suite must end in time. ${report.gap ?? ''}`,
    );
  if (report.gap !== undefined) {
    return fail(
      `${command} did not give a whole result. ${report.gap}${failing}`,
      'The whole suite must run to its end.',
    );
  }
  if (failures.length === 0 && report.exitCode !== 0)
    return fail(
      `${command} ${failureOutsideTests(state, report)}`,
      'The test command must exit 0.',
    );
  if (report.runners.length === 0) return byExitStatus(state, command);
  if (failures.length === 0 && !report.tests.some(hasPassed))
    return fail(`${command} ran no test.`, 'Add a test that this command runs.');

  const missed = unmetTargets(state.options.targets, report.tests);
  if (missed.length > 0) {
    return fail(
      `The target ${listedNames(missed)} did not run and pass.${failing}`,
      `A test named ${listedNames(missed)} must exist and pass.`,
    );
  }
  return failures.length > 0 ? judgeFailures(state, report, failures) : passed(state, suite);
}

function failureOutsideTests(state: RunState, { exitCode, runners, output }: TestReport): string {
  const status = exitCode === null ? 'was ended by a signal' : `exited with status ${exitCode}`;
  if (runners.length === 0) {
    const errors = output.split('\n').filter((line) => /\berror\b/i.test(line));
    return errors.length > 0
      ? `${status}: ${quoted(shortened(errors.slice(0, 2).join(' ').trim(), 300))}`
      : `${status}.`;
  }
  const atBase = baselineOf(state)?.report;
  const isOld = atBase?.exitCode === exitCode && failuresOf(atBase).length === 0;
  return `${status}, although no test failed.${isOld ? ' It does at the base too: mend the stage that fails, or name a test command without it.' : ''}`;
}

function byExitStatus(state: RunState, command: string): Outcome {
  if (state.options.targets.length > 0)
    return {
      status: 'unavailable',
      detail: `${command} exited 0, but names no tests, so the target cannot be seen to pass.`,
    };
  return {
    status: 'pass',
    detail: `${command} exited 0. Its runner is unknown, so this goes by the exit status alone.`,
  };
}

function passed(state: RunState, { report, request }: Evidence): Outcome {
  const count = report.tests.filter(hasPassed).length;
  const skipped = report.tests.length - count;
  const flakyKeys = state.flaky.get(evidenceKey(request));
  const flaky = distinct(report.tests.filter((test) => flakyKeys?.has(testKey(test))));
  const note =
    flaky.length > 0 ? ` Flaky: ${namesOf(flaky)} failed on these same files before.` : '';
  return {
    status: 'pass',
    detail: `${counted(count, 'test')} passed${skipped > 0 ? `, ${skipped} skipped` : ''} (${quoted(request.command)}).${note}`,
    tests: flaky,
  };
}

const failureKey = (test: TestResult): string =>
  `${testKey(test)}\0${test.failure?.signature ?? ''}`;

function judgeFailures(state: RunState, report: TestReport, failures: TestResult[]): Outcome {
  const verb = failures.length === 1 ? 'fails' : 'fail';
  const outcome: Outcome = {
    status: 'fail',
    detail: `${counted(failures.length, 'test')} ${verb}: ${namesOf(failures)}.`,
    remedy: {
      action: 'Make every test pass, by changing the source.',
      failures: describeFailures(report),
    },
    tests: failures,
  };
  const baseline = baselineOf(state);
  if (!baseline) return { ...outcome, needs: requestFor(state, 'baseline', state.base) };

  const fresh = without(failures, failuresOf(baseline.report), failureKey);
  const old = without(failures, fresh, failureKey);
  if (old.length === 0) return outcome;
  if (fresh.length > 0) {
    const detail = `New failures: ${namesOf(fresh)}. Failing at the base too: ${namesOf(old)}.`;
    return {
      ...outcome,
      detail,
      remedy: { action: 'Mend the new failures.', failures: describeFailures(report, fresh) },
    };
  }
  const detail = `${namesOf(old, 10)} ${verb}, in the same way as at the base.`;
  if (!report.tests.some(hasPassed)) return { ...outcome, detail: `${detail} No test passes.` };
  const remedy = {
    action: 'Make every test pass, by changing the source.',
    userDecidesIf: 'these failures are no part of the task',
    failures: describeFailures(report),
  };
  return unlessWaived(
    { ...outcome, detail, remedy },
    old.map((test) => preexisting(state, test)),
  );
}

function preexisting(state: RunState, test: TestResult): Finding {
  const summary = `${quoted(test.name)} failed before this change too: ${firstLine(test.failure)}`;
  const found = finding(
    state,
    { kind: 'preexisting-failure', summary, files: [] },
    failureKey(test),
  );
  return { ...found, waived: found.waived || state.options.allowPreexisting };
}
