import type { TestResult } from '../domain/tests';
import { hasPassed } from './reports';

/** What runners put between a suite's name and a test's. */
const SEPARATORS = [' ', '::', '.', '/', '#'];

/** The targets that name no test, or one that did not pass. */
export function unmetTargets(targets: readonly string[], tests: readonly TestResult[]): string[] {
  return targets.filter((target) => {
    const named = tests.filter((test) => isNamedBy(test, target));
    return named.length === 0 || !named.every(hasPassed);
  });
}

/** By its full name, its own name without the suites, `file::name`, or its file. Parameters in brackets may be left off. */
function isNamedBy({ file, name }: TestResult, target: string): boolean {
  if (file === target) return true;
  return [name, name.replace(/\[.*\]$/, '')].some(
    (full) =>
      full === target ||
      `${file}::${full}` === target ||
      SEPARATORS.some((separator) => full.endsWith(separator + target)),
  );
}
