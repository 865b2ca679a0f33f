// How the original tests do on the new source, with as little running as is sound.
import { posix } from 'node:path';
import type { ComparedChange, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestReport } from '../domain/tests';
import { isAdded, pathsOf, testSideChanges } from './changes';
import type { ProofInputs } from './proof-inputs';
import { failuresOf, filesOf } from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';
import { missesCoverageLimit } from './silent-stage';

const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$/;

export interface Originals {
  /** Of all the original tests. For files that the change cannot reach, the suite's results. */
  report: TestReport;
  run: Evidence;
}

/** If not, the suite's own run already shows the original tests on the new source. */
export function mayAffectOriginalTests({ suite, comparison }: ProofInputs): boolean {
  const changes = testSideChanges(comparison);
  if (changes.length === 0) return false;
  return !suite.report.isolatesFiles || !changes.every(isNewStandaloneTestFile);
}

/** The results, or the outcome of a check that waits for them. */
export function originalsFor(state: RunState, inputs: ProofInputs): Originals | Outcome {
  const { suite, comparison } = inputs;
  if (!mayAffectOriginalTests(inputs)) return { report: suite.report, run: suite };

  const files = onlyAffectedFiles(inputs);
  if (files) {
    const request = requestFor(state, 'originals', comparison.originals, { files });
    const run = evidenceFor(state, request);
    if (!run) return awaiting(state, request);
    if (speaksForFiles(run.report, files)) {
      return { report: withUntouchedFiles(run.report, inputs), run };
    }
  }
  const request = requestFor(state, 'originals', comparison.originals);
  const run = evidenceFor(state, request);
  return run ? { report: run.report, run } : awaiting(state, request);
}

function isNewStandaloneTestFile(change: ComparedChange): boolean {
  // An added `helpers.js` takes the place of `helpers/index.js` in the original tests.
  const mayBeImported = JAVASCRIPT_FILE.test(change.path) && !NAMED_AS_TEST.test(change.path);
  return change.role === 'test' && isAdded(change) && !mayBeImported;
}

/** The original test files that changed. Undefined if the change could reach any other. */
function onlyAffectedFiles({ suite, baseline, comparison }: ProofInputs): string[] | undefined {
  if (!suite.report.isolatesFiles || !baseline.report.isolatesFiles) return undefined;
  if (baseline.report.gap !== undefined) return undefined;
  const changes = testSideChanges(comparison);
  const withTests = filesOf(baseline.report.tests);
  const rewritten = changes.filter(
    (change) => change.standsAlone === true && !isAdded(change) && withTests.has(change.path),
  );
  const testFiles = pathsOf([...rewritten, ...changes.filter(isNewStandaloneTestFile)]);
  const accountedFor = new Set([...testFiles, ...testFiles.map(snapshotFileOf)]);
  if (rewritten.length === 0 || !changes.every(({ path }) => accountedFor.has(path))) {
    return undefined;
  }
  return pathsOf(rewritten).sort();
}

/** Where jest and vitest keep the snapshots that this file alone reads. */
function snapshotFileOf(testFile: string): string {
  const { dir, base } = posix.parse(testFile);
  return posix.join(dir, '__snapshots__', `${base}.snap`);
}

/** Anything unusual may come from the narrowing, and is left to a run of the whole suite. */
function speaksForFiles(report: TestReport, files: string[]): boolean {
  const { ending, exitCode, gap, isolatesFiles, tests, errors } = report;
  if (ending !== 'exited' || gap !== undefined || !isolatesFiles || errors.length > 0) return false;
  const reported = filesOf(tests);
  if (!files.every((file) => reported.has(file))) return false;
  return exitCode === 0 || failuresOf(report).length > 0 || missesCoverageLimit(report);
}

/** A runner that cannot narrow runs more, so a file's own result comes before the suite's. */
function withUntouchedFiles(narrowed: TestReport, { suite, comparison }: ProofInputs): TestReport {
  const excluded = new Set([...filesOf(narrowed.tests), ...pathsOf(testSideChanges(comparison))]);
  const isUntouched = ({ file }: { file: string }): boolean => !excluded.has(file);
  return {
    ...narrowed,
    tests: [...narrowed.tests, ...suite.report.tests.filter(isUntouched)],
    errors: suite.report.errors.filter(isUntouched),
  };
}
