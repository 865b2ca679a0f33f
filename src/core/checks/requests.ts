// How a check finds a run in the state, and asks for one that is not there.
import { createHash } from 'node:crypto';
import {
  type Comparison,
  type Evidence,
  evidenceKey,
  type EvidenceRequest,
  type Purpose,
  runsInWorkspace,
} from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import { sandboxLevelOf } from '../domain/sandbox';
import type { RunState } from '../domain/state';
import type { TestReport, TestSelection } from '../domain/tests';
import { testCommandFor } from './affected';
import { copyAndBuildFor, dependsOnBuild } from './build-need';
import { pathsOf } from './changes';
import { type Outcome, STALE } from './rule';

const NOT_RUN_YET: Record<Purpose, string> = {
  suite: 'The tests have not run yet.',
  extra: 'The command has not run yet.',
  'extra-base': 'The command has not run at the base yet.',
  'extra-base-again': 'The command has not run at the base a second time yet.',
  'extra-control': 'The control run of the command has not run yet.',
  baseline: 'The tests of the base have not run yet.',
  'old-source': 'The tests on the old source have not run yet.',
  'old-source-again': 'The second run on the old source has not run yet.',
  control: 'The control run has not run yet.',
  originals: 'The original tests on the new source have not run yet.',
  'extra-originals': 'The check as first written has not run yet.',
  hunk: 'The proving tests have not run yet.',
  fault: 'No fault has been planted yet.',
  opinion: 'The independent tests have not run yet.',
  'opinion-again': 'The independent tests have not run a second time yet.',
  lines: 'The lines that the tests run have not been measured yet.',
  emptied: 'The tests have not run with the new functions emptied yet.',
  'old-data': 'The proving tests have not run with the old data yet.',
};

/** A test must not fail in one of these and pass in another only because one copy lacked a file. */
const COMPARED_COPIES = new Set<Purpose>([
  'old-source',
  'old-source-again',
  'control',
  'hunk',
  'fault',
  'lines',
  'emptied',
  'old-data',
]);

export function requestFor(
  state: RunState,
  purpose: Purpose,
  snapshot: SnapshotId,
  only?: TestSelection,
): EvidenceRequest {
  return {
    purpose,
    snapshot,
    environment: state.environment.key,
    ...testCommandFor(state),
    junit: state.options.junit,
    ...copyAndBuildFor(state, purpose),
    only,
    sandbox: sandboxLevelOf(state),
    changedSource: COMPARED_COPIES.has(purpose) ? hashOfChangedSource(state) : undefined,
  };
}

function hashOfChangedSource(state: RunState): string {
  const changes = comparisonOf(state)?.changes ?? [];
  const paths = pathsOf(changes.filter(({ inSource }) => inSource));
  return createHash('sha256').update(JSON.stringify(paths)).digest('hex');
}

export function evidenceFor(state: RunState, request: EvidenceRequest): Evidence | undefined {
  const evidence = state.evidence.get(evidenceKey(request));
  if (evidence) return evidence;
  // A run of release 0.1.0 keeps its verdict until a new attempt, which records a sandbox.
  if (!state.sandbox && request.changedSource !== undefined) {
    return evidenceFor(state, { ...request, changedSource: undefined });
  }
  if (!request.needsBuild) return undefined;
  // The run that showed the need has made its build.
  const earlier = state.evidence.get(evidenceKey({ ...request, needsBuild: undefined }));
  return earlier && dependsOnBuild(earlier.report) ? earlier : undefined;
}

/** The present files against the base. */
export function comparisonOf(state: RunState): Comparison | undefined {
  return state.comparisons.get(state.snapshot);
}

/** The whole suite, run in the workspace on the present files. */
export function suiteOf(state: RunState): Evidence | undefined {
  return evidenceFor(state, requestFor(state, 'suite', state.snapshot));
}

/** The whole suite of the base. A run from before an install wins: the base may not run after it. */
export function baselineOf(state: RunState): Evidence | undefined {
  const request = requestFor(state, 'baseline', state.base);
  const beforeInstall = evidenceFor(state, { ...request, environment: state.baseEnvironment.key });
  if (beforeInstall && isReusable(beforeInstall.report) && beforeInstall.report.tests.length > 0) {
    return beforeInstall;
  }
  return evidenceFor(state, request);
}

/** The keys of the tests that have both failed and passed under this run's request. */
export function flakyKeys(state: RunState, { request }: Evidence): ReadonlySet<string> {
  return state.flaky.get(evidenceKey(request)) ?? new Set();
}

/** Any other ending says more about the machine than about the files. */
export function isReusable({ ending }: TestReport): boolean {
  return ending === 'exited';
}

/** The outcome of a check that lacks this run. */
export function awaiting(state: RunState, needs: EvidenceRequest): Outcome {
  const ranBefore = [...state.evidence.values()].some(
    ({ request }) => request.purpose === needs.purpose && request.command === needs.command,
  );
  if (ranBefore && runsInWorkspace(needs.purpose)) return { ...STALE, needs };
  return { status: 'pending', detail: NOT_RUN_YET[needs.purpose], needs };
}
