import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { testSideChanges } from './changes';
import type { ProofInputs } from './proof-inputs';
import { isSameFile } from './renamed-tests';
import { hasPassed, keysOf } from './reports';

/** What runners put between a suite's name and a test's. */
const SEPARATORS = [' ', '::', '.', '/', '#'];
const PARAMETERS = /\[.*\]$/;

/** The targets that name no test, or one that did not pass. */
export function unmetTargets(targets: readonly string[], tests: readonly TestResult[]): string[] {
  return targets.filter((target) => {
    const named = tests.filter((test) => isNamedBy(test, target));
    return named.length === 0 || !named.every(hasPassed);
  });
}

/** Those of these tests that a target names, and that the change wrote. */
export function writtenTargets(
  { options }: RunState,
  inputs: ProofInputs,
  tests: TestResult[],
): TestResult[] {
  const isWritten = writtenByChange(inputs);
  return tests.filter(
    (test) => isWritten(test) && options.targets.some((target) => isNamedBy(test, target)),
  );
}

/** Any test can be given a target's name, so a new one must itself fail on the old source. */
export function unprovenTargets(
  { options }: RunState,
  inputs: ProofInputs,
  proving: TestResult[],
): string[] {
  const isWritten = writtenByChange(inputs);
  return options.targets.filter((target) => {
    const named = inputs.suite.report.tests.filter((test) => isNamedBy(test, target));
    return named.every(isWritten) && !proving.some((test) => isNamedBy(test, target));
  });
}

export function writtenByChange({
  baseline,
  comparison,
}: ProofInputs): (test: TestResult) => boolean {
  const atBase = keysOf(baseline.report.tests);
  const changes = testSideChanges(comparison);
  // A base that ran to its end has listed every old test.
  const isWhole = baseline.report.gap === undefined && baseline.report.errors.length === 0;
  const mayBeNew = ({ file }: TestResult): boolean =>
    changes.some(({ path }) => isWhole || isSameFile(path, file));
  return (test) => !atBase.has(testKey(test)) && mayBeNew(test);
}

/** A target is a file, a full name, `file::name`, or a name without its suites or parameters. */
function isNamedBy({ file, name }: TestResult, target: string): boolean {
  if (target === file) return true;
  const spellings = [name, name.replace(PARAMETERS, '')];
  return spellings.some((spelling) => {
    if (target === spelling || target === `${file}::${spelling}`) return true;
    return SEPARATORS.some((separator) => spelling.endsWith(separator + target));
  });
}
