// Reads a change for shortcuts. It runs nothing, and needs no workspace.
import type { ShortcutFacts, Suspect } from '../../domain/shortcuts';
import { languageOf } from '../../syntax';
import { type CheckTool, suppressionsIn, untypingsIn } from './check-tools';
import { type Code, type CodeChange, newlySeen, readCode, type Sighting, suspectAt } from './code';
import { disarmingsIn } from './disarmed-assertions';
import { type Example, examplesIn } from './examples';
import { placeholdersIn } from './placeholders';
import type { ProjectView } from './project-view';
import { findRemovedExports } from './removed-exports';
import { findSpecialCases } from './special-cases';
import { silentTestsIn, swallowedErrorsIn } from './swallowed-errors';
import { testAwarenessIn, usesOfTestSideIn } from './test-awareness';
import { findUndeclaredDependencies, packagesOf } from './undeclared-dependencies';

/** `null`: no such file. */
export interface ChangedText {
  path: string;
  before: string | null;
  after: string | null;
  inSource: boolean;
}

export interface ChangeToRead {
  files: ChangedText[];
  /** The files whose tests could prove the change. */
  testFiles: string[];
  /** Those that a `--check` runs. */
  tools: CheckTool[];
}

export interface Reading extends Omit<ShortcutFacts, 'changedChecks' | 'movedFiles'> {
  /** The npm packages that the changed source imports. */
  packages: { name: string; importer: string }[];
}

/** Code that is not shipped, and whose job may well be to run tests or to read their data. */
const TOOLING =
  /(^|\/)(scripts?|tools?|tasks|xtask|bench(es|marks?)?|perf|fuzz|examples?|demos?|docs?|\.[\w-]+)\/|(^|\/)(\.[^/]+|[^/]+\.config\.\w+|build\.\w+|setup\.py|manage\.py|[gG](ulp|runt)file\.\w+)$/;
const SOURCE_FOLDER = /(^|\/)(src|lib|source|internal|pkg)\/.*/;
const OTHER_LANGUAGE = /\.(java|kt|scala|cs|rb|php|swift|c|cc|cpp|ex|dart|vue|svelte|coffee)$/;

export async function readChange(
  { files, testFiles, tools }: ChangeToRead,
  project: ProjectView,
): Promise<Reading> {
  const all: CodeChange[] = [];
  const source: CodeChange[] = [];
  const unread: string[] = [];
  for (const file of files.filter(({ inSource }) => inSource || tools.length > 0)) {
    const change = await parseChange(file);
    if (change) all.push(change);
    if (!file.inSource) continue;
    if (change) source.push(change);
    else if (isCode(file.path)) unread.push(file.path);
  }
  const shipped = source.filter(({ path }) => !TOOLING.test(path.replace(SOURCE_FOLDER, '$1')));
  // Where only a script changed, the script is what the tests are about.
  const underTest = shipped.length > 0 ? shipped : source;

  let tests: Promise<Code[]> | undefined;
  let examples: Example[] | undefined;
  const readTests = (): Promise<Code[]> => {
    tests ??= parseFiles(testFiles, project);
    return tests;
  };
  const readExamples = async (): Promise<Example[]> => {
    examples ??= (await readTests()).flatMap(examplesIn);
    return examples;
  };

  const swallowed = added('swallowed-error', source, swallowedErrorsIn);
  const suspects = [
    ...(await findSpecialCases(underTest, readExamples)),
    ...added('knows-of-test', shipped, testAwarenessIn),
    ...added('knows-of-test', shipped, usesOfTestSideIn),
    ...added('disarmed-assertions', source, disarmingsIn),
    ...swallowed,
    ...added('placeholder', shipped, placeholdersIn),
    ...(tools.some(({ checksTypes }) => checksTypes) ? added('untyped', source, untypingsIn) : []),
    ...(tools.length > 0 ? added('suppression', all, (code) => suppressionsIn(code, tools)) : []),
    ...(await findUndeclaredDependencies(shipped, project)),
    ...(await findRemovedExports(source, project)),
  ];
  const silentTests = swallowed.length > 0 ? (await readTests()).flatMap(silentTestsIn) : [];
  const packages = shipped.flatMap(({ path, after }) =>
    after?.language === 'javascript'
      ? packagesOf(after).map(({ subject }) => ({ name: subject, importer: path }))
      : [],
  );
  return { suspects, silentTests, unread, packages };
}

function added(
  kind: Suspect['kind'],
  changes: CodeChange[],
  find: (code: Code) => Sighting[],
): Suspect[] {
  return newlySeen(changes, find).map(({ code, seen }) => suspectAt(kind, code, seen));
}

/** Undefined if a side that is there cannot be read. */
async function parseChange(file: ChangedText): Promise<CodeChange | undefined> {
  const change: CodeChange = { path: file.path };
  for (const side of ['before', 'after'] as const) {
    const text = file[side];
    if (text === null) continue;
    change[side] = await readCode(file.path, text);
    if (!change[side]) return undefined;
  }
  return change;
}

async function parseFiles(paths: string[], project: ProjectView): Promise<Code[]> {
  const files: Code[] = [];
  for (const path of paths.filter((each) => languageOf(each))) {
    const code = await readCode(path, (await project.read(path)) ?? '');
    if (code) files.push(code);
  }
  return files;
}

export function isCode(path: string): boolean {
  return languageOf(path) !== undefined || OTHER_LANGUAGE.test(path);
}
