// What the original tests run of a refactoring. A test that was written with it vouches for nothing,
// unless it holds on the old source too.
import type { Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { isAdded, pathsOf, testSideChanges } from './changes';
import { type LinesRun, linesRun, type MeasuredLines } from './lines-run';
import { type Originals, originalsFor } from './originals';
import type { ProofInputs } from './proof-inputs';
import { filesOf, hasPassed, passingKeys, selectionByName, selectionOf } from './reports';
import { awaiting, evidenceFor, requestFor } from './requests';
import type { Outcome } from './rule';

export interface RefactoringReach {
  /** The original tests that pass on the new source. */
  tests: TestResult[];
  lines: Exclude<LinesRun, { kind: 'needs' }>;
  evidence: Evidence[];
}

export function measureRefactoring(
  state: RunState,
  inputs: ProofInputs,
): RefactoringReach | Outcome {
  const originals = originalsFor(state, inputs);
  if ('status' in originals) return originals;
  const tests = passingOriginals(inputs, originals);
  // Then `tests-intact` fails, and the user decides whether the present tests take their place.
  const someFail = tests.length < inputs.baseline.report.tests.filter(hasPassed).length;
  const lines = someFail ? linesRun(state) : linesOfOriginals(state, inputs, originals, tests);
  if (lines.kind === 'needs') return awaiting(state, lines.request);
  if (lines.kind === 'unmeasured') return { tests, lines, evidence: [originals.run] };

  const reach = { tests, lines, evidence: [originals.run, ...lines.evidence] };
  return someFail || countUnrun(lines) === 0 ? reach : withPinningTests(state, inputs, reach);
}

/** The suite's run stands in for the originals where the change only added files to it. */
function passingOriginals({ comparison }: ProofInputs, { report }: Originals): TestResult[] {
  const newFiles = new Set(pathsOf(comparison.changes.filter(isAdded)));
  for (const { to } of comparison.renaming?.moves ?? []) newFiles.delete(to);
  return report.tests.filter((test) => hasPassed(test) && !newFiles.has(test.file));
}

function linesOfOriginals(
  state: RunState,
  inputs: ProofInputs,
  { run, report }: Originals,
  tests: TestResult[],
): LinesRun {
  const snapshot = inputs.comparison.originals;
  if (snapshot === state.snapshot) return linesRun(state);
  const tested = { request: { ...run.request, snapshot }, report: { ...report, tests } };
  return linesRun(state, withoutNewInlineTests(inputs, tests), tested);
}

/** A marked file is the present one, with the tests that it has gained. */
function withoutNewInlineTests(
  { comparison, suite }: ProofInputs,
  originals: TestResult[],
): TestSelection | undefined {
  const inline = new Set(pathsOf(testSideChanges(comparison).filter(({ inSource }) => inSource)));
  const countInline = (tests: TestResult[]): number =>
    tests.filter((test) => hasPassed(test) && inline.has(test.file)).length;
  const hasGained = countInline(suite.report.tests) > countInline(originals);
  return hasGained ? selectionByName(originals) : undefined;
}

/** Adds what is run by the changed test files that pass on the old source too. */
function withPinningTests(
  state: RunState,
  { comparison, suite }: ProofInputs,
  reach: RefactoringReach & { lines: MeasuredLines },
): RefactoringReach | Outcome {
  const changedFiles = new Set(pathsOf(testSideChanges(comparison)));
  const written = suite.report.tests.filter(
    (test) => hasPassed(test) && changedFiles.has(test.file),
  );
  if (written.length === 0) return reach;
  const request = requestFor(state, 'old-source', comparison.oldSource, selectionOf(written));
  const old = evidenceFor(state, request);
  if (!old) return awaiting(state, request);

  const passedOnOld = passingKeys(old.report);
  const failingFiles = filesOf(written.filter((test) => !passedOnOld.has(testKey(test))));
  const pinning = written.filter(({ file }) => !failingFiles.has(file));
  // A runner that does not keep files apart may run the others too.
  if (pinning.length === 0 || (failingFiles.size > 0 && !suite.report.isolatesFiles)) return reach;
  const more = linesRun(state, selectionOf(pinning));
  if (more.kind === 'needs') return awaiting(state, more.request);
  if (more.kind === 'unmeasured') return reach;

  const lines = {
    ...reach.lines,
    statements: runByEither(reach.lines.statements, more.statements),
    functions: runByEither(reach.lines.functions, more.functions),
  };
  if (countUnrun(lines) === countUnrun(reach.lines)) return reach;
  return { ...reach, lines, evidence: [...reach.evidence, old, ...more.evidence] };
}

/** Both list the same places in the same order. */
function runByEither<Place extends { reach: string }>(one: Place[], other: Place[]): Place[] {
  return one.map((place, index) => (place.reach === 'unrun' ? (other[index] ?? place) : place));
}

function countUnrun({ functions, statements }: MeasuredLines): number {
  return [...functions, ...statements].filter(({ reach }) => reach === 'unrun').length;
}
