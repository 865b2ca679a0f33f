import { dirname, join } from 'node:path';
import type { TestSelection } from '../../domain/tests';
import { filesBelow, holdsOwnFiles, readText } from '../../project';
import { literalPattern } from '../../util/patterns';
import type { RunnerRequest } from '../runner';
import type { GoPackage, GoPlan } from './arguments';
import { packageIn } from './modules';
import { testsDeclaredIn } from './test-files';

const LOOKS_LIKE_FILE = /_test\b|\.go$/;
const IDENTIFIER = /^[\p{L}\p{N}_]+$/u;

export async function planGoRun({
  root,
  only,
  filter,
}: Pick<RunnerRequest, 'root' | 'only' | 'filter'>): Promise<GoPlan> {
  if (only) return planSelection(root, only);
  if (!filter) return {};
  if (LOOKS_LIKE_FILE.test(filter)) {
    const files = await filesBelow(root, holdsOwnFiles);
    return planSelection(root, { files: files.filter((file) => file.includes(filter)) });
  }
  // Go matches each level of a name apart, and writes a space as an underscore.
  const levels = filter.split('/').map((level) => literalPattern(level).replace(/\s/g, '_'));
  return { run: levels.map((level) => `(?i)${level}`).join('/') };
}

async function planSelection(root: string, { files, names }: TestSelection): Promise<GoPlan> {
  const packages = new Map<string, GoPackage>();
  const texts: string[] = [];
  for (const file of files.filter((name) => name.endsWith('_test.go'))) {
    const text = await readText(root, file);
    if (text === undefined) continue;
    const goPackage = await packageIn(dirname(join(root, file)));
    if (!goPackage) return {};
    packages.set(goPackage.folder, goPackage);
    texts.push(text);
  }

  const functions = names?.map((name) => name.split('/')[0] ?? '') ?? (await functionsToRun(texts));
  const wanted = [...new Set(functions)].filter((name) => IDENTIFIER.test(name));
  const run = wanted.length > 0 ? `^(${wanted.join('|')})$` : undefined;
  return { packages: [...packages.values()], run };
}

/** The test functions of these files. None if the whole of their packages has to run. */
async function functionsToRun(texts: string[]): Promise<string[]> {
  const names: string[] = [];
  for (const text of texts) {
    const { functions, isComplete } = await testsDeclaredIn(text);
    const tests = functions.filter(({ name }) => name !== 'TestMain');
    const isHelper = tests.length === 0;
    // A function in some other file may start the suite.
    const hasSuite = tests.some(({ isMethod }) => isMethod);
    if (!isComplete || isHelper || hasSuite) return [];
    names.push(...tests.map(({ name }) => name));
  }
  return names;
}
