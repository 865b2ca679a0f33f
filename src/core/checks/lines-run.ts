// Which of the changed statements and functions some tests run.
import type { ChangedFile, ChangedFunction, ChangedStatement } from '../domain/changed-code';
import type { Evidence, EvidenceRequest, RewritingPurpose } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { namesOf, whyUnusable } from './report-wording';
import { hasPassed, passingKeys, selectionOf } from './reports';
import { comparisonOf, evidenceFor, requestFor, suiteOf } from './requests';

interface Reach {
  file: string;
  /** `unknown`: no mark can go there. */
  reach: 'run' | 'unrun' | 'unknown';
  /** The test files that ran it, where the runner tells. */
  testFiles?: string[];
}
export type StatementReach = ChangedStatement & Reach;
export type FunctionReach = ChangedFunction & Reach;

export interface MeasuredLines {
  kind: 'measured';
  statements: StatementReach[];
  functions: FunctionReach[];
  /** Empty where there was nothing to mark. */
  evidence: Evidence[];
}

export type LinesRun =
  | { kind: 'needs'; request: EvidenceRequest }
  /** `reason` is a clause. It is no fault of the change. */
  | { kind: 'unmeasured'; reason: string }
  | MeasuredLines;

/** The changed files of the source. Undefined in a run of release 0.1.0, which did not read them. */
export function changedCodeOf(state: RunState): ChangedFile[] | undefined {
  return comparisonOf(state)?.code;
}

/**
 * What these tests run, or without `only` the whole suite. The suite must have run before. `tested`
 * is a run of the present source under other tests, which then stand in for the suite.
 */
export function linesRun(state: RunState, only?: TestSelection, tested?: Evidence): LinesRun {
  const code = changedCodeOf(state);
  if (!code) return { kind: 'unmeasured', reason: 'the source was not read' };
  const places = code.flatMap(({ statements, functions }) => [...statements, ...functions]);
  if (places.every(({ mark }) => mark === undefined)) return measured(code, []);

  const request = rewritingRequest(state, 'lines', only, tested?.request.snapshot);
  const evidence = evidenceFor(state, request);
  if (!evidence) return { kind: 'needs', request };

  const lines = measured(code, [evidence]);
  const disturbed = disturbedBy(evidence, tested ?? suiteOf(state));
  const isAllRun = [...lines.statements, ...lines.functions].every(
    ({ reach }) => reach !== 'unrun',
  );
  if (disturbed.length === 0 || isAllRun) return lines;

  // A linter may have stopped the command, and a run of chosen files leaves linters out.
  const everyFile = !only && evidence.report.tests.length === 0 && selectionOf(disturbed);
  if (everyFile) return linesRun(state, everyFile, tested);
  const reason =
    whyUnusable(evidence.report) ?? `${namesOf(disturbed, 3)} did not pass in a marked copy`;
  return { kind: 'unmeasured', reason };
}

/**
 * Those of these statements, in any of the present files, that these tests surely do not run. None,
 * where that cannot be measured. `tested` is a run of other files, which then stand in for them.
 */
export function unrunAmong<Place extends { file: string; line: number; start?: number }>(
  state: RunState,
  places: Place[],
  only: TestSelection | undefined,
  tested?: Evidence,
): { needs: EvidenceRequest } | { unrun: Place[] } {
  const watched = places.map(({ file, line, start }) => ({ file, line, start }));
  const snapshot = tested?.request.snapshot ?? state.snapshot;
  const request = { ...requestFor(state, 'lines', snapshot, only), watched };
  const evidence = evidenceFor(state, request);
  if (!evidence) return { needs: request };
  if (disturbedBy(evidence, tested ?? suiteOf(state)).length > 0) return { unrun: [] };
  const reached = new Set(evidence.report.marksRun?.map(({ mark }) => mark));
  return { unrun: places.filter((_place, index) => !reached.has(index)) };
}

/** A run on the present files, with their changes since the old source rewritten. */
export function rewritingRequest(
  state: RunState,
  purpose: RewritingPurpose,
  only: TestSelection | undefined,
  snapshot: SnapshotId = state.snapshot,
): EvidenceRequest {
  return {
    ...requestFor(state, purpose, snapshot, only),
    changedSince: comparisonOf(state)?.oldSource,
    changedUntil: snapshot === state.snapshot ? undefined : state.snapshot,
  };
}

/** The tests of a marked run that pass without the marks, and not with them. */
function disturbedBy({ request, report }: Evidence, unmarked: Evidence | undefined): TestResult[] {
  const passing = passingKeys(report);
  const tests = unmarked?.report.tests ?? [];
  return tests
    .filter((test) => hasPassed(test) && isIn(request.only, test))
    .filter((test) => !passing.has(testKey(test)));
}

function isIn(only: TestSelection | undefined, { file, name }: TestResult): boolean {
  if (!only) return true;
  return only.files.includes(file) && (only.names?.includes(name) ?? true);
}

function measured(code: ChangedFile[], evidence: Evidence[]): MeasuredLines {
  const marks = evidence.flatMap(({ report }) => report.marksRun ?? []);
  const byPlace = new Map(marks.map((run) => [`${run.mark} ${run.file}`, run]));

  function withReach<Place extends { mark?: number }>(file: string, place: Place): Place & Reach {
    if (place.mark === undefined) return { ...place, file, reach: 'unknown' };
    const run = byPlace.get(`${place.mark} ${file}`);
    return { ...place, file, reach: run ? 'run' : 'unrun', testFiles: run?.testFiles };
  }

  return {
    kind: 'measured',
    statements: code.flatMap(({ path, statements }) => statements.map((s) => withReach(path, s))),
    functions: code.flatMap(({ path, functions }) => functions.map((f) => withReach(path, f))),
    evidence,
  };
}
