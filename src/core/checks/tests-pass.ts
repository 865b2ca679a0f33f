import type { Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestReport } from '../domain/tests';
import { counted, listedNames, quoted } from '../util/wording';
import { describeAffected } from './affected';
import { baselineBeforeSuite, describeBuild, judgeBuild } from './builds';
import { judgeFailingTests } from './failing-tests';
import { describeFailures, describeStageError, namesOf, quotedError } from './report-wording';
import { distinct, failureKey, failuresOf, hasPassed, without } from './reports';
import { awaiting, baselineOf, flakyKeys, requestFor, suiteOf } from './requests';
import { NO_TEST_COMMAND, type Outcome, type Rule, sentences } from './rule';
import { unmetTargets } from './targets';

/** The whole suite runs to its end on the present files, and passes. */
export const testsPass: Rule = { id: 'tests-pass', title: 'Tests pass', judge };

function judge(state: RunState): Outcome {
  if (!state.options.testCommand) return NO_TEST_COMMAND;
  const baseline = baselineBeforeSuite(state);
  if (baseline) return awaiting(state, baseline);
  const suite = suiteOf(state);
  if (!suite) return awaiting(state, requestFor(state, 'suite', state.snapshot));

  const outcome =
    judgeBuild(state, suite) ?? judgeUnfinished(state, suite) ?? judgeFinished(state, suite);
  const detail = sentences(outcome.detail, describeAffected(state), describeBuild(suite));
  return { ...outcome, detail, evidence: [suite] };
}

/** A run that stopped early can never be waived: nobody knows what the rest would have said. */
function judgeUnfinished(state: RunState, { report, request }: Evidence): Outcome | undefined {
  const command = quoted(request.command);
  switch (report.ending) {
    case 'setup-fault': {
      const cause = report.gap ?? `${command} could not be run.`;
      return { status: 'unavailable', detail: `Set-up fault: ${cause}` };
    }
    case 'cancelled': {
      const cause = report.gap ?? 'The run was cut off.';
      return {
        status: 'unavailable',
        detail: `${cause} If the tests rewrite a file each time, have git ignore it.`,
      };
    }
    case 'timeout':
      return failed(report, {
        seen: `${command} timed out.`,
        action: sentences('The whole suite must end in time.', report.gap),
      });
    case 'exited':
      return report.gap === undefined ? undefined : judgeBrokenOff(state, report, command);
  }
}

/** Where a test ended the run, the base says whether the change is to blame. */
function judgeBrokenOff(state: RunState, report: TestReport, command: string): Outcome {
  const seen = sentences(
    `${command} did not give a whole result.`,
    report.gap,
    describeStageError(report),
  );
  const action = 'The whole suite must run to its end.';
  const outcome = failed(report, { seen, action });
  const failures = failuresOf(report);
  if (failures.length === 0) return outcome;

  const atBase = baselineOf(state)?.report;
  if (!atBase) return { ...outcome, needs: requestFor(state, 'baseline', state.base) };
  const hasNewFailures = without(failures, failuresOf(atBase), failureKey).length > 0;
  if (hasNewFailures || atBase.gap === undefined) return outcome;
  return failed(report, {
    seen: `${seen} It breaks off at the base too: mend that, or name a test command that leaves it out.`,
    action: `${action} If this is no part of the task, finish as blocked: only the user can name another command.`,
  });
}

function judgeFinished(state: RunState, suite: Evidence): Outcome {
  const { report } = suite;
  const command = quoted(suite.request.command);
  const hasFailures = failuresOf(report).length > 0;

  if (!hasFailures && report.exitCode !== 0) {
    return failed(report, {
      seen: `${command} ${describeBadExit(state, report)}`,
      action: 'The test command must exit 0.',
    });
  }
  if (report.runners.length === 0) return byExitStatusAlone(state, command);
  if (!hasFailures && !report.tests.some(hasPassed)) {
    return failed(report, {
      seen: `${command} ran no test.`,
      action: 'Add a test that this command runs.',
    });
  }
  const unmet = unmetTargets(state.options.targets, report.tests);
  if (unmet.length > 0) {
    return failed(report, {
      seen: `The target ${listedNames(unmet)} did not run and pass.`,
      action: `A test named ${listedNames(unmet)} must exist and pass.`,
    });
  }
  return hasFailures ? judgeFailingTests(state, suite) : passed(state, suite);
}

function failed(report: TestReport, { seen, action }: { seen: string; action: string }): Outcome {
  const failures = failuresOf(report);
  return {
    status: 'fail',
    detail: failures.length > 0 ? `${seen} Failing: ${namesOf(failures)}.` : seen,
    remedy: { action, failures: describeFailures(report) },
    tests: failures,
  };
}

/** For a command that failed although it named no failing test. */
function describeBadExit(state: RunState, report: TestReport): string {
  const { exitCode, runners } = report;
  const ended = exitCode === null ? 'was ended by a signal' : `exited with status ${exitCode}`;
  if (runners.length === 0) {
    const error = quotedError(report);
    return error ? `${ended}: ${error}` : `${ended}.`;
  }

  const seen = sentences(`${ended}, although no test failed.`, describeStageError(report));
  const atBase = baselineOf(state)?.report;
  const isSameAtBase = atBase?.exitCode === exitCode && failuresOf(atBase).length === 0;
  if (!isSameAtBase) return seen;
  return `${seen} It does at the base too: mend the stage that fails, or name a test command without it.`;
}

function byExitStatusAlone(state: RunState, command: string): Outcome {
  if (state.options.targets.length > 0) {
    return {
      status: 'unavailable',
      detail: `${command} exited 0, but names no tests, so the target cannot be seen to pass.`,
    };
  }
  return {
    status: 'pass',
    detail: `${command} exited 0. Its runner is unknown, so this goes by the exit status alone.`,
  };
}

function passed(state: RunState, suite: Evidence): Outcome {
  const { tests } = suite.report;
  const passedCount = tests.filter(hasPassed).length;
  const skippedCount = tests.length - passedCount;
  const counts = [`${counted(passedCount, 'test')} passed`];
  if (skippedCount > 0) counts.push(`${skippedCount} skipped`);

  const flaky = flakyKeys(state, suite);
  const flakyTests = distinct(tests.filter((test) => flaky.has(testKey(test))));
  const detail = [`${counts.join(', ')} (${quoted(suite.request.command)}).`];
  if (flakyTests.length > 0) {
    detail.push(`Flaky: ${namesOf(flakyTests)} failed on these same files before.`);
  }
  detail.push(...describeNotRun(suite.report));
  return { status: 'pass', detail: detail.join(' '), tests: flakyTests };
}

/** These may run, and fail, in the user's own terminal. */
function describeNotRun({ tests, unreachedFiles = [] }: TestReport): string[] {
  const skipped = distinct(tests.filter(({ status }) => status === 'skipped'));
  const parts: string[] = [];
  if (skipped.length > 0) parts.push(`Skipped: ${namesOf(skipped)}.`);
  if (unreachedFiles.length > 0) parts.push(`No test ran in ${listedNames(unreachedFiles)}.`);
  if (parts.length > 0) parts.push('The command ran with `CI` set, which can leave tests out.');
  return parts;
}
