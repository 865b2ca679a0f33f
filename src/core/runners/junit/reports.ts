import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf } from '../../domain/errors';
import { LIMITS } from '../../domain/limits';
import type { TestFailure, TestResult } from '../../domain/tests';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import type { RunnerResult } from '../runner';
import { kindOfProblem } from './kinds';
import { fileFinder } from './test-files';
import { parseJunit, type JunitCase, type JunitProblem } from './cases';

type Results = Pick<RunnerResult, 'tests' | 'errors' | 'gap'>;

const JAVASCRIPT_PATH = /^(\/|\w:\\).*\.[cm]?[jt]sx?$|^\S+\.[cm]?[jt]sx?$/;
const FRAMEWORK_FRAME = /^\s*at (org\.junit|java\.base|org\.apache\.maven|jdk\.)/;
/** What node:test gives as the class of every test. */
const PLACEHOLDER_CLASS = 'test';

/**
 * Notes the reports that are there before a run, and gives a function that lists those written
 * since. An old report is no evidence.
 */
export async function watchReports(
  root: string,
  list: () => Promise<string[]>,
): Promise<() => Promise<string[]>> {
  const before = await stampsOf(root, await list());
  return async () => {
    const after = await stampsOf(root, await list());
    return [...after.keys()].filter((path) => after.get(path) !== before.get(path));
  };
}

/** For each file that exists, a text that changes when it is written. */
async function stampsOf(root: string, paths: string[]): Promise<Map<string, string>> {
  const entries = paths.map(async (path): Promise<[string, string][]> => {
    const stats = await stat(resolve(root, path), { bigint: true }).catch(() => undefined);
    return stats ? [[path, `${stats.ino} ${stats.size} ${stats.mtimeNs}`]] : [];
  });
  return new Map((await Promise.all(entries)).flat());
}

export async function readReports(paths: string[], roots: Roots): Promise<Results> {
  const results: Results = { tests: [], errors: [] };
  if (paths.length === 0) return results;
  const fileOf = await fileFinder(roots.root);
  for (const path of paths) {
    try {
      for (const test of await casesOf(resolve(roots.root, path))) {
        addCase(results, test, await fileOf(test, path), roots);
      }
    } catch (error) {
      const reason = messageOf(error).slice(0, 200);
      results.gap ??= `The report ${path} is malformed or cut off: ${reason}`;
    }
  }
  return results;
}

async function casesOf(path: string): Promise<JunitCase[]> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > LIMITS.fileBytes) {
    throw new Error(`it is no file within the limit of ${LIMITS.fileBytes >> 20} MiB`);
  }
  return parseJunit(await readFile(path));
}

function addCase(results: Results, test: JunitCase, file: string, roots: Roots): void {
  const { name, status, line, problem } = test;
  if (standsForFile(test)) {
    if (!problem) return;
    const failure = failureOf(problem, 'load', roots);
    results.errors.push({ file: relativePath(roots.root, name), failure });
    return;
  }
  const failure = problem && failureOf(problem, kindOfProblem(problem, file, roots), roots);
  if (standsForSuite(test)) {
    if (failure) results.errors.push({ file, failure });
    return;
  }
  const result: TestResult = { file, name: withoutRoots(fullName(test), roots), status };
  if (line) result.line = line;
  if (failure) result.failure = failure;
  results.tests.push(result);
}

/** Some runners list a file that declared nothing, or did not load, as if it were a test. */
function standsForFile({ name, className }: JunitCase): boolean {
  return JAVASCRIPT_PATH.test(name) && (className === PLACEHOLDER_CLASS || className === name);
}

/** A case that only carries the failure of a whole suite, class or module. */
function standsForSuite({ name, problem }: JunitCase): boolean {
  return name === '' || name === 'initializationError' || problem?.message === 'collection failure';
}

function fullName({ name, className, suites }: JunitCase): string {
  if (className === '' || className === PLACEHOLDER_CLASS) return [...suites, name].join(' > ');
  return name.includes(className) ? name : `${className} > ${name}`;
}

function failureOf(problem: JunitProblem, kind: TestFailure['kind'], roots: Roots): TestFailure {
  const lines = problem.text.split('\n');
  const message = problem.message || lines[0] || problem.type || 'Failed with no message.';
  const detail = lines.filter((line) => !FRAMEWORK_FRAME.test(line)).join('\n');
  return makeFailure({ kind, message, detail }, roots);
}
