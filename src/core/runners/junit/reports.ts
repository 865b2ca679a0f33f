import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf } from '../../domain/errors';
import { LIMITS } from '../../domain/limits';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import type { RunnerResult } from '../runner';
import { kindOfProblem } from './kinds';
import { fileFinder } from './test-files';
import { parseJunit, type JunitCase } from './xml';

type Results = Pick<RunnerResult, 'tests' | 'errors' | 'gap'>;

/** Notes the reports that lie about before a run. The function that it gives lists those written since: an old one is no evidence. */
export async function watchReports(
  root: string,
  list: () => Promise<string[]>,
): Promise<() => Promise<string[]>> {
  const stamps = async (): Promise<[string, string][]> =>
    Promise.all(
      (await list()).map(async (path): Promise<[string, string]> => {
        const stats = await stat(resolve(root, path), { bigint: true }).catch(() => undefined);
        return [path, stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs}` : ''];
      }),
    );
  const before = new Map(await stamps());
  return async () =>
    (await stamps())
      .filter(([path, stamp]) => stamp !== '' && before.get(path) !== stamp)
      .map(([path]) => path);
}

export async function readReports(paths: string[], roots: Roots): Promise<Results> {
  const results: Results = { tests: [], errors: [] };
  if (paths.length === 0) return results;
  const fileOf = await fileFinder(roots.root);
  for (const path of paths) {
    try {
      for (const test of await casesOf(resolve(roots.root, path)))
        addCase(results, test, await fileOf(test, path), roots);
    } catch (error) {
      results.gap ??= `The report ${path} is malformed or cut off: ${messageOf(error).slice(0, 200)}`;
    }
  }
  return results;
}

async function casesOf(path: string): Promise<JunitCase[]> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > LIMITS.fileBytes)
    throw new Error(`it is no file within the limit of ${LIMITS.fileBytes >> 20} MiB`);
  return parseJunit(await readFile(path));
}

function addCase(results: Results, test: JunitCase, declaredIn: string, roots: Roots): void {
  const { name, className, suites, status, line, problem } = test;
  // Some runners list a file that declared nothing, or did not load, as if it were a test.
  const isFile =
    /^(\/|\w:\\).*\.[cm]?[jt]sx?$|^\S+\.[cm]?[jt]sx?$/.test(name) &&
    (className === 'test' || className === name);
  const file = isFile ? relativePath(roots.root, name) : declaredIn;
  const kind = problem && (isFile ? 'load' : kindOfProblem(problem, file, roots));
  const failure =
    problem &&
    kind &&
    makeFailure(
      {
        kind,
        message:
          problem.message ||
          problem.text.split('\n', 1)[0] ||
          problem.type ||
          'Failed with no message.',
        detail: problem.text
          .split('\n')
          .filter((text) => !/^\s*at (org\.junit|java\.base|org\.apache\.maven|jdk\.)/.test(text))
          .join('\n'),
      },
      roots,
    );
  if (
    isFile ||
    name === '' ||
    name === 'initializationError' ||
    problem?.message === 'collection failure'
  ) {
    if (failure) results.errors.push({ file, failure });
    return;
  }
  const owners =
    className === '' || className === 'test' ? suites : name.includes(className) ? [] : [className];
  results.tests.push({
    file,
    name: withoutRoots([...owners, name].join(' > '), roots),
    status,
    ...(line && { line }),
    ...(failure && { failure }),
  });
}
