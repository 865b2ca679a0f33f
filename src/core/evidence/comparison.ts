import type { ComparedChange, Comparison } from '../domain/evidence';
import { type FileChange, type FileVersion, sameVersion, type SnapshotId } from '../domain/files';
import type { RunState } from '../domain/state';
import type { FileRole } from '../domain/tests';
import { blend, bumpedDependencies, harnessFiles, isTestPath, roleOf } from '../runners';
import type { Workspace } from '../workspace';
import type { RunContext } from './run-context';
import { isTestData } from './test-data';
import { storeText, textOf } from './texts';

/** Source that carries its own tests stays source, although a runner reports tests in it. */
const INLINE_TESTS = /import\.meta\.vitest|^\s*>>> |#\[(cfg\(test\)|test)\]|^\s*\/\/[/!] ```/m;

interface Parted {
  change: ComparedChange;
  /** The file with its old source and present tests, and the other way round. */
  oldSource: FileVersion | null;
  original: FileVersion | null;
  bumped: string[];
}

/** Parts the change since the base into source and test side, and names the two mixtures that the proof runs on. */
export async function compare(
  { log: { state }, workspace }: RunContext,
  snapshot: SnapshotId,
): Promise<Comparison> {
  const changes = await changesSinceBase(state, workspace, snapshot);
  const command = state.options.testCommand;
  const harness = new Set(
    command && changes.length > 0 ? await harnessFiles(workspace.root, command) : [],
  );
  const declaring = filesThatDeclareTests(state);
  const parted: Parted[] = [];
  for (const change of changes)
    parted.push(await part(workspace, change, { snapshot, harness, declaring }));
  const mixture = (side: 'oldSource' | 'original'): Promise<SnapshotId> =>
    workspace.derive(snapshot, new Map(parted.map((file) => [file.change.path, file[side]])));
  return {
    snapshot,
    changes: parted.map(({ change }) => change),
    oldSource: await mixture('oldSource'),
    originals: await mixture('original'),
    bumped: parted.flatMap(({ bumped }) => bumped),
  };
}

/** The base holds no ignored file, so one that a tool edited would look new. */
async function changesSinceBase(
  { base, ignoredBefore }: RunState,
  workspace: Workspace,
  snapshot: SnapshotId,
): Promise<FileChange[]> {
  return workspace.diff(
    ignoredBefore.size > 0 ? await workspace.derive(base, ignoredBefore) : base,
    snapshot,
  );
}

function filesThatDeclareTests({ evidence }: RunState): Set<string> {
  const wholeRuns = [...evidence.values()].filter(
    ({ request }) => request.purpose === 'suite' || request.purpose === 'baseline',
  );
  return new Set(
    wholeRuns.flatMap(({ report }) => [...new Set(report.tests.map(({ file }) => file))]),
  );
}

async function part(
  workspace: Workspace,
  change: FileChange,
  known: { snapshot: SnapshotId; harness: Set<string>; declaring: Set<string> },
): Promise<Parted> {
  const { path } = change;
  const before = (await textOf(workspace, change.before)) ?? null;
  const after = (await textOf(workspace, change.after)) ?? null;
  let role: FileRole = roleOf(path, { before, after });
  if (
    (role === 'source' || role === 'support') &&
    known.declaring.has(path) &&
    !INLINE_TESTS.test(before ?? after ?? '')
  )
    role = 'test';
  else if (
    role === 'source' &&
    (known.harness.has(path) || (await isTestData(workspace, known.snapshot, path)))
  )
    role = 'support';

  const versionWith = async (
    sourceFrom: string | null,
    testsFrom: string | null,
  ): Promise<FileVersion | null> => {
    const text = blend(path, { sourceFrom, testsFrom });
    if (text === after) return change.after;
    if (text === before) return change.before;
    return text === null ? null : storeText(workspace, text, change.after ?? change.before);
  };
  const [oldSource, original] =
    role === 'mixed'
      ? [await versionWith(before, after), await versionWith(after, before)]
      : role === 'source'
        ? [change.before, change.after]
        : [change.after, change.before];
  const sides = {
    inSource: !sameVersion(oldSource, change.after),
    inTests: !sameVersion(original, change.after),
  };
  return {
    change: { ...change, role, ...sides, testPath: isTestPath(path) },
    oldSource,
    original,
    bumped: await bumpedDependencies(path, before, after),
  };
}
