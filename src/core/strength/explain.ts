import { isReusable, passingKeys, selectionOf } from '../checks';
import { PROOF_CHECK } from '../domain/checks';
import { judge } from '../kinds';
import type { Comparison } from '../domain/evidence';
import type { Explanation, LabelledHunk, SpecialCaseHint } from '../domain/explanation';
import type { SnapshotId } from '../domain/files';
import { testKey, type TestReport, type TestResult, type TestSelection } from '../domain/tests';
import { revertHunks } from '../edits';
import type { RunContext } from '../evidence/run-context';
import { isSameCode } from '../syntax/same-code';
import { type SourceHunk, sourceHunks } from './source-hunks';
import { tryWithout } from './trial';

type Label = Pick<LabelledHunk, 'label' | 'tests' | 'note'>;

const notExamined = (note: string): Label => ({ label: 'not-examined', tests: [], note });
/** The tests may hang without one hunk, and that must not use up the time of the others. */
const timeLimitAfter = ({ durationMs }: TestReport): number => 15_000 + 5 * durationMs;
/** How a dynamic language says what a compiler would have: a helper or an import is not there. */
const MISSING_NAME =
  /\b(ReferenceError|NameError|ImportError|ModuleNotFoundError)\b|is not defined|Cannot find (module|package)|is not a (function|constructor)|module '[^']*' has no attribute/;

function provingTests(run: RunContext): TestResult[] {
  const proof = judge(run.log.state).find(({ id }) => id === PROOF_CHECK);
  if (proof?.status !== 'pass' && proof?.status !== 'waived') return [];
  return (proof.tests ?? []).filter(({ status }) => status === 'passed');
}

/**
 * Takes each source hunk back, alone, and runs the proving tests. Once the signal is aborted, what
 * is left stays "not examined".
 */
export async function explain(
  run: RunContext,
  signal: AbortSignal,
  onUpdate: (explanation: Explanation) => void,
): Promise<Explanation> {
  const { snapshot, comparisons } = run.log.state;
  const comparison = comparisons.get(snapshot);
  const proving = provingTests(run);
  const hunks = comparison ? await sourceHunks(run.workspace, comparison) : [];
  const hints = hintsIn(comparison);
  const labels = new Map<SourceHunk, Label>();
  const explanation = (noteForTheRest: string): Explanation => ({
    snapshot,
    hints,
    hunks: hunks.map((each) => ({
      file: each.file.path,
      line: each.hunk.newStart,
      lineCount: each.hunk.newLines.length,
      ...(labels.get(each) ?? notExamined(noteForTheRest)),
    })),
  });
  if (proving.length === 0) return explanation('no test proves the fix');

  for (const each of hunks) {
    if (signal.aborted) break;
    if (await changesOnlyComments(each)) {
      labels.set(each, { label: 'not-needed', tests: [], note: 'comments or spacing only' });
    }
  }
  onUpdate(explanation('not reached yet'));
  const toRun = hunks.filter((each) => !labels.has(each));
  const { only, timeoutMs } =
    toRun.length > 0 ? await narrowestTrial(run, snapshot, proving, signal) : {};
  for (const each of toRun) {
    const report = await tryWithout(run, { snapshot, hunks: [each], only, signal, timeoutMs });
    if (report.ending === 'cancelled') continue;
    labels.set(each, labelOf(report, proving));
    onUpdate(explanation('not reached yet'));
  }
  return explanation('not reached');
}

async function changesOnlyComments({ file, hunk, whole }: SourceHunk): Promise<boolean> {
  return !whole && isSameCode(file.path, file.text, revertHunks(file.text, [hunk]));
}

/**
 * Just the proving tests, if they pass on their own. If they lean on their neighbours, every hunk
 * would look needed.
 */
async function narrowestTrial(
  run: RunContext,
  snapshot: SnapshotId,
  proving: TestResult[],
  signal: AbortSignal,
): Promise<{ only?: TestSelection; timeoutMs?: number }> {
  const files = selectionOf(proving);
  if (!files) return {};
  const names = proving.map(({ name }) => name).sort();
  for (const only of [{ ...files, names }, files]) {
    const report = await tryWithout(run, { snapshot, hunks: [], only, signal });
    const passing = passingKeys(report);
    const allPass = proving.every((test) => passing.has(testKey(test)));
    if (allPass || report.ending === 'cancelled') {
      return { only, timeoutMs: timeLimitAfter(report) };
    }
  }
  return {};
}

/** `proving` carry the failure that they had on the old source. */
function labelOf(report: TestReport, proving: TestResult[]): Label {
  if (report.ending === 'timeout') return notExamined('the run timed out');
  if (!isReusable(report)) return notExamined('the tests could not run');
  const passing = passingKeys(report);
  const broken = proving.filter((test) => !passing.has(testKey(test)));
  if (broken.length === 0) return { label: 'not-needed', tests: [] };
  const failures = new Map(report.tests.map((test) => [testKey(test), test.failure]));
  const needing = broken.filter((test) => {
    const failure = failures.get(testKey(test));
    if (!failure || failure.kind === 'load' || failure.kind === 'missing-symbol') return false;
    return failure.signature === test.failure?.signature || !MISSING_NAME.test(failure.message);
  });
  return needing.length > 0
    ? { label: 'needed', tests: needing.map(({ name }) => name) }
    : { label: 'needed-to-build', tests: [] };
}

function hintsIn(comparison: Comparison | undefined): SpecialCaseHint[] {
  const suspects = comparison?.shortcuts?.suspects ?? [];
  return suspects.flatMap(({ kind, file, line, subject, related }) =>
    kind === 'special-case' && related
      ? { file, line, literal: subject, testFile: related.file }
      : [],
  );
}
