import { isReusable, passingKeys, selectionOf, suiteOf } from '../checks';
import type { Explanation } from '../domain/explanation';
import type { FileChange } from '../domain/files';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import type { RunContext } from '../evidence/run-context';
import { type SourceHunk, sourceHunks, versionsWithout } from './source-hunks';
import { tryWithout } from './trial';

/**
 * Plans the removal of the hunks that the proof does not need. Two can each be spare alone and
 * needed together, and a test that proves nothing can need one. So the removal is tried in a
 * scratch copy against every test that passes now.
 */
export async function removeUnneeded(
  run: RunContext,
  explanation: Explanation,
  signal: AbortSignal,
): Promise<{ changes: FileChange[]; undone: number; kept: number }> {
  const { workspace } = run;
  const { state } = run.log;
  const { snapshot } = explanation;
  const comparison = state.comparisons.get(snapshot);
  const all = comparison ? await sourceHunks(workspace, comparison) : [];
  const spare = all.filter((_, index) => explanation.hunks[index]?.label === 'not-needed');
  const passingNow = suiteOf(state)?.report.tests.filter(({ status }) => status === 'passed') ?? [];

  const brokenWithout = async (
    hunks: SourceHunk[],
    tests: TestResult[],
    only?: TestSelection,
  ): Promise<TestResult[]> => {
    const report = await tryWithout(run, { snapshot, hunks, only, signal });
    signal.throwIfAborted();
    const passing = isReusable(report) ? passingKeys(report) : new Set();
    return tests.filter((test) => !passing.has(testKey(test)));
  };

  async function removableHunks(): Promise<SourceHunk[]> {
    if (spare.length === 0) return [];
    const broken = await brokenWithout(spare, passingNow);
    if (broken.length === 0) return spare;

    // A test that fails in a copy with every hunk in place says nothing about them.
    const only = selectionOf(broken);
    const failingAnyway = new Set(await brokenWithout([], broken, only));
    const watched = broken.filter((test) => !failingAnyway.has(test));
    if (watched.length === 0) return spare;

    const removable: SourceHunk[] = [];
    for (const hunk of spare) {
      const failing = await brokenWithout([...removable, hunk], watched, only);
      if (failing.length === 0) removable.push(hunk);
    }
    return removable;
  }

  const removed = await removableHunks();
  const present = new Map(removed.map(({ file }) => [file.path, file.present]));
  const versions = await versionsWithout(workspace, removed);
  const changes = [...versions].map(([path, after]) => ({
    path,
    before: present.get(path) ?? null,
    after,
  }));
  return { changes, undone: removed.length, kept: spare.length - removed.length };
}
