import { posix } from 'node:path';
import type { ComparedChange, Comparison } from '../domain/evidence';
import { type FileChange, type FileVersion, sameVersion, type SnapshotId } from '../domain/files';
import type { RunOptions } from '../domain/options';
import type { RunState } from '../domain/state';
import type { FileRole } from '../domain/tests';
import {
  blend,
  expandCommand,
  type ChangedDependencies,
  changedDependenciesIn,
  holdsInlineTests,
  isTestPath,
  roleOf,
} from '../project';
import { harnessFiles } from '../runners';
import type { Workspace } from '../workspace';
import { selectAffected } from './affected';
import { type Harness, isReachedByName } from './harness-reach';
import { roleByOptions } from './named-sides';
import { withOpinionsTests } from './opinion-mixture';
import { renameOriginals } from './renamed-originals';
import { changedCode } from './rewriting/changed-code';
import type { RunContext } from './run-context';
import { definesFunction, findSourceSearches } from './source-text';
import { findStandaloneTests } from './standalone-tests';
import { findTestData } from './test-data';
import { readTestEdits } from './test-edits';
import { storeText, textOf } from './texts';

/** What is known of the project as a whole. */
interface Project {
  workspace: Workspace;
  snapshot: SnapshotId;
  options: RunOptions;
  harness: Harness;
  changes: FileChange[];
  /** The files that the change deleted. */
  deleted: ReadonlySet<string>;
  /** The files in which a runner has reported tests. */
  filesWithTests: ReadonlySet<string>;
  /** The words of the test command, as paths from the root. */
  namedByCommand: ReadonlySet<string>;
  /** Among the changed files: data that only tests read, and test files that nothing imports. */
  testData: ReadonlySet<string>;
  standaloneTests: ReadonlySet<string>;
}

/** `null`: no such file, or one that is not text. */
interface Texts {
  before: string | null;
  after: string | null;
}

/** The versions of a file that the two mixtures hold. */
interface Mixtures {
  /** Its old source with its present tests. */
  oldSource: FileVersion | null;
  /** Its present source with its original tests. */
  original: FileVersion | null;
}

interface PartedFile extends Mixtures, ChangedDependencies {
  change: ComparedChange;
}

/** Parts the change since the base into source and tests, and makes the two mixtures of them. */
export async function compare(run: RunContext, snapshot: SnapshotId): Promise<Comparison> {
  const { workspace } = run;
  const { state } = run.log;
  const changes = await changesSinceBase(state, workspace, snapshot);
  const files: PartedFile[] = [];
  if (changes.length > 0) {
    const project = await projectOf(state, workspace, { snapshot, changes });
    for (const change of changes) files.push(await part(change, project));
  }
  const isRefactoring = state.options.kind === 'refactor';
  const renaming = isRefactoring ? await renameOriginals(workspace, files) : undefined;
  const mixture = (side: keyof Mixtures): Promise<SnapshotId> =>
    workspace.derive(snapshot, new Map(files.map((file) => [file.change.path, file[side]])));
  const stageFiles = files.filter(({ change }) => change.definesStage);
  const stagesAsWritten = new Map(
    stageFiles.map(({ change, original }) => [change.path, original]),
  );
  const compared = files.map(({ change }) => change);
  const oldSource = await mixture('oldSource');
  const originals = await mixture('original');
  return {
    snapshot,
    changes: compared,
    code: await changedCode(workspace, oldSource, snapshot),
    oldSource,
    oldSourceWithAdded: await withAddedSource(workspace, oldSource, compared),
    originals,
    testEdits: await readTestEdits(compared, { workspace, snapshot, originals }),
    removed: files.flatMap(({ removed }) => removed),
    withOpinion: await withOpinionsTests(run, () => mixture('original')),
    renaming,
    originalStages:
      stageFiles.length > 0 ? await workspace.derive(snapshot, stagesAsWritten) : undefined,
    bumped: files.flatMap(({ bumped }) => bumped),
    affected: await selectAffected(run, changes),
  };
}

/** Undefined unless the change both added source files and edited or deleted others. */
async function withAddedSource(
  workspace: Workspace,
  oldSource: SnapshotId,
  changes: ComparedChange[],
): Promise<SnapshotId | undefined> {
  const source = changes.filter(({ inSource }) => inSource);
  const added = source.filter(({ before }) => before === null);
  if (added.length === 0 || added.length === source.length) return undefined;
  return workspace.derive(oldSource, new Map(added.map(({ path, after }) => [path, after])));
}

async function projectOf(
  state: RunState,
  workspace: Workspace,
  { snapshot, changes }: { snapshot: SnapshotId; changes: FileChange[] },
): Promise<Project> {
  const withTests = filesWithTests(state);
  const paths = changes.map(({ path }) => path);
  const rewrittenTests = changes
    .filter(({ path, before }) => before !== null && withTests.has(path))
    .map(({ path }) => path);
  const mayRunAlone = isolatesFiles(state, snapshot) ? rewrittenTests : [];
  return {
    workspace,
    changes,
    deleted: new Set(changes.filter(({ after }) => after === null).map(({ path }) => path)),
    snapshot,
    options: state.options,
    harness: await harnessOf(workspace, state),
    filesWithTests: withTests,
    namedByCommand: await pathsInCommand(workspace, state),
    testData: await findTestData(workspace, snapshot, paths),
    standaloneTests: await findStandaloneTests(workspace, snapshot, mayRunAlone),
  };
}

function isolatesFiles({ evidence }: RunState, snapshot: SnapshotId): boolean {
  return [...evidence.values()].some(
    ({ request, report }) => request.snapshot === snapshot && report.isolatesFiles,
  );
}

async function pathsInCommand({ root }: Workspace, { options }: RunState): Promise<Set<string>> {
  if (!options.testCommand) return new Set();
  const { stages } = await expandCommand(root, options.testCommand);
  const paths = stages.flatMap(({ folder, words }) =>
    words.map(({ text }) => posix.join(folder, text)),
  );
  return new Set(paths);
}

/** The base holds no ignored file, so one that a tool edited would look new. */
async function changesSinceBase(
  { base, ignoredBefore, followUps }: RunState,
  workspace: Workspace,
  snapshot: SnapshotId,
): Promise<FileChange[]> {
  const held = followUps.at(-1)?.earlierIgnored ?? [];
  const lacking = new Map([...ignoredBefore].filter(([path]) => !held.includes(path)));
  const fullBase = lacking.size > 0 ? await workspace.derive(base, lacking) : base;
  return workspace.diff(fullBase, snapshot);
}

async function harnessOf({ root }: Workspace, { options }: RunState): Promise<Harness> {
  const { testCommand, extraChecks } = options;
  if (!testCommand) return { commands: extraChecks, files: new Set() };
  const files = await harnessFiles(root, testCommand);
  return { commands: [testCommand, ...extraChecks], files: new Set(files) };
}

function filesWithTests({ evidence }: RunState): Set<string> {
  const wholeRuns = [...evidence.values()].filter(
    ({ request }) => request.purpose === 'suite' || request.purpose === 'baseline',
  );
  return new Set(wholeRuns.flatMap(({ report }) => report.tests.map(({ file }) => file)));
}

async function part(change: FileChange, project: Project): Promise<PartedFile> {
  const { workspace } = project;
  const { path } = change;
  const texts = {
    before: (await textOf(workspace, change.before)) ?? null,
    after: (await textOf(workspace, change.after)) ?? null,
  };
  const usualRole = await roleInProject(path, texts, project);
  const hasRunTests = project.filesWithTests.has(path);
  const role = await roleByOptions({ path, role: usualRole, texts, hasRunTests }, project.options);
  const { oldSource, original } =
    role === 'mixed'
      ? await blendedMixtures(change, texts, workspace)
      : wholeMixtures(change, role);
  const compared: ComparedChange = {
    ...change,
    role,
    inSource: !sameVersion(oldSource, change.after),
    inTests: !sameVersion(original, change.after),
    testPath: isTestPath(path),
  };
  if (role !== usualRole) compared.isOverruled = true;
  // In a file that is as the base has it, a search of the source is the project's own rule.
  if (compared.inTests) {
    const searches = await sourceSearchesIn(path, oldSource, project);
    if (searches.length > 0) compared.sourceSearches = searches;
    if (role === 'test' && project.standaloneTests.has(path)) compared.standsAlone = true;
    if (definesStage(compared, project)) compared.definesStage = true;
  }
  const { bumped, removed } = await changedDependenciesIn(path, texts);
  return { change: compared, oldSource, original, bumped, removed };
}

/** Not a helper or a fixture, without which the present tests would fail. */
function definesStage({ path, before, role }: ComparedChange, project: Project): boolean {
  if (before === null || project.filesWithTests.has(path)) return false;
  return role === 'mixed' || project.harness.files.has(path) || project.namedByCommand.has(path);
}

async function roleInProject(path: string, texts: Texts, project: Project): Promise<FileRole> {
  const { workspace, harness } = project;
  const isNamedHarness = await isReachedByName(workspace, path, harness);
  const role = isNamedHarness ? 'support' : await roleOf(path, texts);
  if (role !== 'source' && role !== 'support') return role;
  if (project.filesWithTests.has(path)) {
    // Code that carries its own tests keeps its role, although a runner reports tests in it.
    if (!(await holdsInlineTests(path, texts.before ?? texts.after))) return 'test';
  }
  if (role === 'support' || harness.files.has(path)) return 'support';
  return project.testData.has(path) ? 'support' : 'source';
}

function wholeMixtures({ before, after }: FileChange, role: FileRole): Mixtures {
  return role === 'source'
    ? { oldSource: before, original: after }
    : { oldSource: after, original: before };
}

async function blendedMixtures(
  change: FileChange,
  { before, after }: Texts,
  workspace: Workspace,
): Promise<Mixtures> {
  async function versionOf(text: string | null): Promise<FileVersion | null> {
    if (text === after) return change.after;
    if (text === before) return change.before;
    return text === null ? null : storeText(workspace, text, change.after ?? change.before);
  }
  const oldSource = await blend(change.path, { sourceFrom: before, testsFrom: after });
  const original = await blend(change.path, { sourceFrom: after, testsFrom: before });
  return { oldSource: await versionOf(oldSource), original: await versionOf(original) };
}

/** The lines are those of the version that runs on the old source, where a failure is reported. */
async function sourceSearchesIn(
  path: string,
  version: FileVersion | null,
  { workspace, snapshot, changes, deleted }: Project,
): Promise<NonNullable<ComparedChange['sourceSearches']>> {
  const text = (await textOf(workspace, version)) ?? '';
  const exists = async (file: string): Promise<boolean> =>
    (await workspace.versionAt(snapshot, file)) !== null;
  const isFunction = (name: string): Promise<boolean> => definesFunction(workspace, changes, name);
  return findSourceSearches(path, text, { exists, deleted, isFunction });
}
