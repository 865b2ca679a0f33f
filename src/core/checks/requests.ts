import type { Check } from '../domain/checks';
import { type Evidence, evidenceKey, type EvidenceRequest } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { RunState } from '../domain/state';
import type { TestReport, TestSelection } from '../domain/tests';

/** A check without its name. */
export type Outcome = Omit<Check, 'id' | 'title'>;

const RUNS: Record<EvidenceRequest['purpose'], string> = {
  suite: 'The tests have',
  extra: 'The command has',
  baseline: 'The tests of the base have',
  'old-source': 'The tests on the old source have',
  'old-source-again': 'The second run on the old source has',
  control: 'The control run has',
  originals: 'The original tests on the new source have',
  hunk: 'The proving tests have',
};

export const STALE: Outcome = { status: 'stale', detail: 'Files changed after this was judged.' };

export function requestFor(
  state: RunState,
  purpose: EvidenceRequest['purpose'],
  snapshot: SnapshotId,
  only?: TestSelection,
): EvidenceRequest {
  const { testCommand, junit, carry } = state.options;
  return {
    purpose,
    snapshot,
    environment: state.environment.key,
    command: testCommand ?? '',
    junit,
    carry: purpose === 'suite' ? undefined : carry,
    only,
  };
}

export function evidenceFor(state: RunState, request: EvidenceRequest): Evidence | undefined {
  return state.evidence.get(evidenceKey(request));
}

export function suiteOf(state: RunState): Evidence | undefined {
  return evidenceFor(state, requestFor(state, 'suite', state.snapshot));
}

/** A baseline from before an install is the truer one: the base may not run with what is installed now. */
export function baselineOf(state: RunState): Evidence | undefined {
  const request = requestFor(state, 'baseline', state.base);
  const original = evidenceFor(state, { ...request, environment: state.baseEnvironment.key });
  return original && isReusable(original.report) && original.report.tests.length > 0
    ? original
    : evidenceFor(state, request);
}

/** Any other ending says more about the machine than about the files. */
export function isReusable({ ending }: TestReport): boolean {
  return ending === 'exited';
}

/** The outcome of a check that lacks this run. */
export function awaiting(state: RunState, needs: EvidenceRequest): Outcome {
  const ranOnOtherFiles = [...state.evidence.values()].some(
    ({ request }) => request.purpose === needs.purpose && request.command === needs.command,
  );
  if (ranOnOtherFiles && (needs.purpose === 'suite' || needs.purpose === 'extra'))
    return { ...STALE, needs };
  return { status: 'pending', detail: `${RUNS[needs.purpose]} not run yet.`, needs };
}
