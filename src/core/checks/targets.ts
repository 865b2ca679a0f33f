import type { TestResult } from '../domain/tests';
import { hasPassed } from './reports';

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

/** A target is a file, a full name, `file::name`, or a name without its suites or parameters. */
function isNamedBy({ file, name }: TestResult, target: string): boolean {
  if (target === file) return true;
  const spellings = [name, name.replace(PARAMETERS, '')];
  return spellings.some((spelling) => {
    if (target === spelling || target === `${file}::${spelling}`) return true;
    return SEPARATORS.some((separator) => spelling.endsWith(separator + target));
  });
}
