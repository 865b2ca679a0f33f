// Under `--affected`, one selection of packages holds for the suite, the baseline and each mixture.
import type { Comparison, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { listedNames } from '../util/wording';

const MOST_NAMED = 20;

/** Edited files that are not yet compared keep the last selection, and so show as stale. */
export function affectedOf({ options, comparisons, snapshot }: RunState): Comparison['affected'] {
  if (!options.affected) return undefined;
  const comparison = comparisons.get(snapshot) ?? [...comparisons.values()].at(-1);
  return comparison?.affected;
}

export function testCommandFor(
  state: RunState,
): Pick<EvidenceRequest, 'command' | 'skippedPackages'> {
  const affected = affectedOf(state);
  return {
    command: affected?.command ?? state.options.testCommand ?? '',
    skippedPackages: affected?.skippedPackages,
  };
}

export function describeAffected(state: RunState): string | undefined {
  const { packages, reason } = affectedOf(state) ?? {};
  if (packages) return `Only the affected packages count: ${listedNames(packages, MOST_NAMED)}.`;
  return reason && `The whole suite counts, since ${reason}.`;
}
