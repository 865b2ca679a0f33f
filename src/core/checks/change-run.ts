// A test that flips proves little unless it runs the change: it may only look at the source.
import type { ChangedFile } from '../domain/changed-code';
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { testKey, type TestResult, type TestSelection } from '../domain/tests';
import { listedNames } from '../util/wording';
import { notProven } from './claim';
import { changedCodeOf, type LinesRun, linesRun, rewritingRequest } from './lines-run';
import { namesOf } from './report-wording';
import { passingKeys, selectionByName } from './reports';
import { awaiting, comparisonOf, evidenceFor } from './requests';
import { type Outcome, sentences } from './rule';
import { isProse } from './shapes';

/** Tests that fail on the old source and pass on the new, and the runs that show it. */
export interface Flip {
  tests: TestResult[];
  evidence: Evidence[];
}

type Reach =
  | { kind: 'needs'; request: EvidenceRequest }
  /** With a `note`, it could not be measured, and the flip stands alone. */
  | { kind: 'reached'; note?: string; evidence: Evidence[] }
  | { kind: 'unreached'; detail: string; evidence: Evidence[] };

/** The outcome that the flip would have, if its tests run changed code or depend on changed data. */
export function ifChangeIsRun(state: RunState, flip: Flip, outcome: Outcome): Outcome {
  const code = changedCodeOf(state);
  if (!code) return { ...outcome, evidence: flip.evidence };
  const reach = reachOf(state, code, flip);
  if (reach.kind === 'needs') return awaiting(state, reach.request);

  const evidence = [...flip.evidence, ...reach.evidence];
  if (reach.kind === 'reached') {
    return { ...outcome, detail: sentences(outcome.detail, reach.note), evidence };
  }
  return notProven(state, {
    detail: reach.detail,
    action: 'Change the code that is at fault, and have the test call it and check the result.',
    userDecidesIf: 'no test can run this change',
    tests: flip.tests,
    evidence,
  });
}

function reachOf(state: RunState, code: ChangedFile[], flip: Flip): Reach {
  const lines = linesRunBy(state, flip);
  if (lines.kind === 'needs') return lines;
  if (lines.kind === 'unmeasured') return unmeasured(`: ${lines.reason}`, []);

  const { statements, evidence } = lines;
  if (statements.some(({ reach }) => reach === 'run')) return { kind: 'reached', evidence };
  const unknown = statements.filter(({ reach }) => reach === 'unknown');
  if (unknown.length > 0) {
    return unmeasured(`: the compiler alone reads ${placesOf(unknown)}`, evidence);
  }

  const flipped = `${namesOf(flip.tests, 3)} fails on the old source and passes now`;
  const detail =
    statements.length > 0
      ? `${flipped}, but runs none of the changed code (${placesOf(statements)}).`
      : `${flipped}, but no code changed. Comments, docstrings, documents and installed packages prove nothing.`;
  return dependenceOnData(state, code, flip) ?? { kind: 'unreached', detail, evidence };
}

/** The tests run alone, unless they need the others of the control to pass or to fail. */
export function linesRunBy(state: RunState, flip: Flip): LinesRun {
  const alone = selectionByName(flip.tests);
  const lines = linesRun(state, alone);
  if (lines.kind === 'needs') return lines;
  if (lines.kind === 'unmeasured') return linesRun(state, selectionOfControl(flip));
  const isSettled = lines.statements.some(({ reach }) => reach !== 'unrun');
  if (isSettled || lines.statements.length === 0) return lines;

  const lastFailure = flip.evidence.findLast(({ request }) => request.purpose !== 'control');
  if (!lastFailure) return lines;
  const request: EvidenceRequest = {
    ...lastFailure.request,
    purpose: 'old-source-again',
    only: alone,
  };
  const old = evidenceFor(state, request);
  if (!old) return { kind: 'needs', request };
  return allPass(flip.tests, old) ? linesRun(state, selectionOfControl(flip)) : lines;
}

/** Undefined unless a test fails once the files that take no marks are as they were. */
function dependenceOnData(state: RunState, code: ChangedFile[], flip: Flip): Reach | undefined {
  const unmarked = code.filter((file) => mayBeLoaded(state, file));
  if (unmarked.length === 0) return undefined;

  // If nothing else changed, the old source has shown it already.
  const evidence: Evidence[] = [];
  if (unmarked.length < code.length) {
    const takenBack = unmarked.map(({ path }) => path);
    const request = { ...rewritingRequest(state, 'old-data', selectionOfControl(flip)), takenBack };
    const oldData = evidenceFor(state, request);
    if (!oldData) return { kind: 'needs', request };
    if (allPass(flip.tests, oldData)) return undefined;
    evidence.push(oldData);
  }
  const unread = unmarked.filter(({ form }) => form === 'unread').map(({ path }) => path);
  if (unread.length === 0) return { kind: 'reached', evidence };
  return unmeasured(` in ${listedNames(unread, 3)}`, evidence);
}

function mayBeLoaded(state: RunState, { path, form }: ChangedFile): boolean {
  const change = comparisonOf(state)?.changes.find((each) => each.path === path);
  return (form === 'data' || form === 'unread') && !(change && isProse(change));
}

function unmeasured(why: string, evidence: Evidence[]): Reach {
  return { kind: 'reached', note: `Which lines the tests run was not measured${why}.`, evidence };
}

export function selectionOfControl({ evidence }: Flip): TestSelection | undefined {
  return evidence.find(({ request }) => request.purpose === 'control')?.request.only;
}

function allPass(tests: TestResult[], { report }: Evidence): boolean {
  const passing = passingKeys(report);
  return tests.every((test) => passing.has(testKey(test)));
}

function placesOf(statements: { file: string; line: number }[]): string {
  return listedNames([...new Set(statements.map(({ file, line }) => `${file}:${line}`))], 3);
}
