// A runner knows a test by its name alone. Its syntax shows that it lives on under another.
import type { Comparison } from '../domain/evidence';
import type { Declaration } from '../domain/test-edits';
import { testKey, type TestResult } from '../domain/tests';
import { mayBeNamed } from '../syntax/test-outline';
import { isAdded, testSideChanges } from './changes';
import { hasPassed, keysOf, without } from './reports';

const NUMBER = /\d+/g;

interface Tests {
  /** Those that no longer run under their name. */
  missing: TestResult[];
  /** The original tests, in any run. */
  before: TestResult[];
  now: TestResult[];
}

/** The missing tests that nothing stands for. Each passing newcomer stands for one at most. */
export function withoutSuccessors(
  { missing, before, now }: Tests,
  comparison: Comparison,
): TestResult[] {
  const oldKeys = keysOf(before);
  const newcomers = new Set(now.filter((test) => hasPassed(test) && !oldKeys.has(testKey(test))));
  const renamed = comparison.testEdits?.renamed ?? [];

  const orphans = missing.filter((test) => {
    const heirs = renamed.filter((pair) => declares(pair.before, test)).map(({ after }) => after);
    const successor = [...newcomers].find((other) => heirs.some((heir) => declares(heir, other)));
    return !successor || !newcomers.delete(successor);
  });
  const rows = [...newcomers].filter(({ file }) => keepsItsRows(file, comparison));
  return without(orphans, rows, (test) => testKey(test).replace(NUMBER, '0'));
}

/** Then a row whose name holds its place in the table has only moved. */
function keepsItsRows(file: string, comparison: Comparison): boolean {
  const tables = testSideChanges(comparison).filter(
    (change) => !isAdded(change) && (isSameFile(change.path, file) || change.role !== 'test'),
  );
  const extended = comparison.testEdits?.extended ?? [];
  return tables.length > 0 && tables.every(({ path }) => extended.includes(path));
}

export function declares(declaration: Declaration, test: TestResult): boolean {
  const { file, hasComputedName, suites, first, last } = declaration;
  if (!isSameFile(file, test.file)) return false;
  if (!hasComputedName) {
    // Go's runner leaves the type of a suite out of its tests' names.
    const isInSuites = file.endsWith('.go') || suites.every((suite) => mayHold(test.name, suite));
    return isInSuites && mayBeNamed(declaration, test.name);
  }
  const line = file === test.file ? test.line : undefined;
  return line === undefined ? mayHold(test.name, declaration.name) : first <= line && line <= last;
}

/** Of a title with placeholders, or one that is computed, the first words must do. */
function mayHold(name: string, title: string): boolean {
  const [start = ''] = title.replace(/^["'`]/, '').split(/[%$"'`.]/);
  return name.includes(start);
}

/** A runner that runs compiled tests reports the output's path. */
export function isSameFile(declared: string, reported: string): boolean {
  if (declared === reported) return true;
  const isCompiled = /\.[cm]?tsx?$/.test(declared) && /\.[cm]?js$/.test(reported);
  return isCompiled && stemOf(declared) === stemOf(reported);
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
}
