// The files that one run verifies are often the base of the next, and their suite has just run.
import { isGreen, optionsAskForOutput, requestFor, suiteOf, testsIntact } from '../checks';
import { isMet } from '../domain/checks';
import { judge } from '../kinds';
import type { RunContext } from './run-context';
import { withoutSecrets } from './secrets';

/** Caches the suite's run as the baseline of these files, if it is green and hides no test. */
export async function lendAsBaseline({ log: { state }, store, host }: RunContext): Promise<void> {
  const suite = suiteOf(state);
  if (!suite || !isGreen(suite.report) || state.snapshot === state.base) return;
  // With no proof, no copy may have run the new tests, and they may need the build.
  if (state.options.noProof && state.options.projectBuild !== undefined) return;
  const isIntact = judge(state).some((check) => check.id === testsIntact.id && isMet(check));
  if (!isIntact) return;

  // The next run asks for its baseline before any evidence has shown it a need to build.
  const needsBuild = optionsAskForOutput(state.options) || undefined;
  const request = { ...requestFor(state, 'baseline', state.snapshot), needsBuild };
  const coversTheSame =
    request.command === suite.request.command && suite.request.skippedPackages === undefined;
  if (!coversTheSame || (await store.cachedEvidence(request))) return;
  const borrowed = withoutSecrets({ request, report: suite.report, isBorrowed: true }, host);
  // If it cannot be stored, the next run makes a baseline of its own.
  await store.cacheEvidence(borrowed).catch(() => undefined);
}
