// What the suite's result waits for in a project that has a build.
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { quoted } from '../util/wording';
import { buildCommandOf, dependsOnBuild, needsBuild } from './build-need';
import { describeFailures } from './report-wording';
import { failureKey, failuresOf, hasPassed, hasRun, keysOf, selectionOf, without } from './reports';
import { awaiting, baselineOf, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';

/** The baseline shows whether the tests need output, and so where the suite has to run. */
export function baselineBeforeSuite(state: RunState): EvidenceRequest | undefined {
  if (buildCommandOf(state) === undefined || baselineOf(state)) return undefined;
  return requestFor(state, 'baseline', state.base);
}

/** Undefined if no build stands between this run of the suite and its result. */
export function judgeBuild(state: RunState, suite: Evidence): Outcome | undefined {
  const { report } = suite;
  if (report.build?.outcome === 'failed' && report.ending !== 'setup-fault') {
    return {
      status: 'fail',
      detail: report.gap ?? 'The build failed.',
      remedy: { action: 'Make the build pass again.', failures: describeFailures(report) },
    };
  }
  if (buildCommandOf(state) === undefined || needsBuild(state)) return undefined;

  const doubtful = mayOweResultToOutput(state, suite);
  if (doubtful.length === 0) return undefined;
  const request = requestFor(state, 'control', state.snapshot, selectionOf(doubtful));
  return evidenceFor(state, request) ? undefined : awaiting(state, request);
}

/** Tests that the baseline could not show to need output: they fail only now, or skipped there. */
function mayOweResultToOutput(state: RunState, { report }: Evidence): TestResult[] {
  const base = baselineOf(state)?.report;
  if (!base || report.ending !== 'exited') return [];
  const skippedAtBase = keysOf(base.tests.filter((test) => !hasRun(test)));
  return [
    ...without(failuresOf(report), failuresOf(base), failureKey),
    ...report.tests.filter((test) => hasPassed(test) && skippedAtBase.has(testKey(test))),
  ];
}

export function describeBuild({ request, report }: Evidence): string | undefined {
  if (!dependsOnBuild(report) || report.build?.outcome === 'failed') return undefined;
  const command = report.build?.command ?? request.build ?? '';
  if (command === '') return 'They ran in a scratch copy, with no output of an earlier build.';
  return `They ran in a scratch copy, on the output of ${quoted(command)}.`;
}
