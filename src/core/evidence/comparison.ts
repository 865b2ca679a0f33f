import type { ComparedChange, Comparison } from '../domain/evidence';
import { type FileChange, type FileVersion, sameVersion, type SnapshotId } from '../domain/files';
import type { RunState } from '../domain/state';
import type { FileRole } from '../domain/tests';
import { blend, bumpedDependencies, holdsInlineTests, isTestPath, roleOf } from '../project';
import { harnessFiles } from '../runners';
import type { Workspace } from '../workspace';
import { type Harness, isReachedByName } from './harness-reach';
import type { RunContext } from './run-context';
import { findSourceSearches } from './source-text';
import { isTestData } from './test-data';
import { storeText, textOf } from './texts';

/** What is known of the project as a whole. */
interface Project {
  workspace: Workspace;
  snapshot: SnapshotId;
  harness: Harness;
  /** The files in which a runner has reported tests. */
  filesWithTests: ReadonlySet<string>;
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

interface PartedFile extends Mixtures {
  change: ComparedChange;
  bumped: string[];
}

/** Parts the change since the base into source and tests, and makes the two mixtures of them. */
export async function compare(
  { log: { state }, workspace }: RunContext,
  snapshot: SnapshotId,
): Promise<Comparison> {
  const changes = await changesSinceBase(state, workspace, snapshot);
  const files: PartedFile[] = [];
  if (changes.length > 0) {
    const harness = await harnessOf(workspace, state);
    const project = { workspace, snapshot, harness, filesWithTests: filesWithTests(state) };
    for (const change of changes) files.push(await part(change, project));
  }
  const mixture = (side: keyof Mixtures): Promise<SnapshotId> =>
    workspace.derive(snapshot, new Map(files.map((file) => [file.change.path, file[side]])));
  return {
    snapshot,
    changes: files.map(({ change }) => change),
    oldSource: await mixture('oldSource'),
    originals: await mixture('original'),
    bumped: files.flatMap(({ bumped }) => bumped),
  };
}

/** The base holds no ignored file, so one that a tool edited would look new. */
async function changesSinceBase(
  { base, ignoredBefore }: RunState,
  workspace: Workspace,
  snapshot: SnapshotId,
): Promise<FileChange[]> {
  const fullBase = ignoredBefore.size > 0 ? await workspace.derive(base, ignoredBefore) : base;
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
  const role = await roleInProject(path, texts, project);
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
  // In a file that is as the base has it, a search of the source is the project's own rule.
  if (compared.inTests) {
    const searches = await sourceSearchesIn(path, oldSource, project);
    if (searches.length > 0) compared.sourceSearches = searches;
  }
  const bumped = await bumpedDependencies(path, texts.before, texts.after);
  return { change: compared, oldSource, original, bumped };
}

async function roleInProject(path: string, texts: Texts, project: Project): Promise<FileRole> {
  const { workspace, snapshot, harness } = project;
  const isNamedHarness = await isReachedByName(workspace, path, harness);
  const role = isNamedHarness ? 'support' : await roleOf(path, texts);
  if (role !== 'source' && role !== 'support') return role;
  if (project.filesWithTests.has(path)) {
    // Code that carries its own tests keeps its role, although a runner reports tests in it.
    if (!(await holdsInlineTests(path, texts.before ?? texts.after))) return 'test';
  }
  if (role === 'support' || harness.files.has(path)) return 'support';
  return (await isTestData(workspace, snapshot, path)) ? 'support' : 'source';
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
  { workspace, snapshot }: Project,
): Promise<NonNullable<ComparedChange['sourceSearches']>> {
  const text = (await textOf(workspace, version)) ?? '';
  const exists = async (file: string): Promise<boolean> =>
    (await workspace.versionAt(snapshot, file)) !== null;
  return findSourceSearches(path, text, exists);
}
