import { isReusable, passingKeys, selectionOf, suiteOf } from '../checks';
import type { Explanation } from '../domain/explanation';
import type { FileSelection, FileUnderReview, ReviewHunk } from '../domain/review';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { readable } from '../edits';
import type { RunContext } from '../evidence/run-context';
import { type SourceHunk, sourceHunks } from './source-hunks';
import { tryWithout } from './trial';

export interface Removal {
  files: FileSelection[];
  /** How many hunks that each looked spare have to stay. */
  needed: number;
}

/**
 * Chooses among the run's pending hunks those that the proof does not need. Two can each be spare
 * alone and needed together, and a test that proves nothing can need one. So the removal is tried
 * in a scratch copy against every test that passes now.
 */
export async function planRemoval(
  run: RunContext,
  explanation: Explanation,
  review: FileUnderReview[],
  signal: AbortSignal,
): Promise<Removal> {
  const { workspace } = run;
  const { state } = run.log;
  const { snapshot } = explanation;
  const comparison = state.comparisons.get(snapshot);
  const all = comparison ? await sourceHunks(workspace, comparison) : [];
  const ids = new Map<SourceHunk, string>();
  for (const [index, hunk] of all.entries()) {
    const id = explanation.hunks[index]?.label === 'not-needed' && pendingIdOf(hunk, review);
    if (id) ids.set(hunk, id);
  }
  const spare = [...ids.keys()];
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
  const files = [...ids]
    .filter(([hunk]) => removed.includes(hunk))
    .map(([{ file }, id]) => ({ path: file.path, hunks: [id] }));
  return { files, needed: spare.length - removed.length };
}

/** Undefined unless exactly these lines are the run's own, and nobody has decided on them. */
function pendingIdOf(source: SourceHunk, review: FileUnderReview[]): string | undefined {
  const hunks = review.find(({ path }) => path === source.file.path)?.hunks ?? [];
  const match = hunks.find((hunk) => isSameChange(source, hunk));
  const isPending = match?.owner === 'run' && match.decision === 'pending' && !match.conflict;
  return isPending ? match.id : undefined;
}

function isSameChange({ hunk, whole }: SourceHunk, other: ReviewHunk): boolean {
  return (
    whole === other.whole &&
    hunk.newStart === other.newStart &&
    hunk.newLines.length === other.newLines.length &&
    readable(hunk.oldLines.join('')) === other.oldLines.join('')
  );
}
