// A new test fails on the old source merely for naming something new. So it must also notice when
// the new functions do nothing.
import type { ChangedFunction } from '../domain/changed-code';
import { type Check, PROOF_CHECK } from '../domain/checks';
import type { RunState } from '../domain/state';
import { testKey, type TestResult } from '../domain/tests';
import { listedNames } from '../util/wording';
import { type Flip, ifChangeIsRun, linesRunBy, selectionOfControl } from './change-run';
import { changesSource } from './changes';
import { noTestProves, notProven } from './claim';
import { fixProven } from './fix-proven';
import { changedCodeOf, rewritingRequest } from './lines-run';
import { findNewTests } from './new-tests';
import { copyCannotRun, inputsOnceTestsPass, type ProofInputs } from './proof-inputs';
import { provenBy } from './proven-by';
import { namesOf } from './report-wording';
import { distinct, hasFailed, keysOf, passingKeys } from './reports';
import { awaiting, comparisonOf, evidenceFor, isReusable } from './requests';
import { type Outcome, sentences } from './rule';

const CHECK_THE_RESULT =
  'Add a test that calls the new code, and checks with a written-out assertion what it returns or does.';

/** New tests fail on the old source, pass now, and depend on what the new code does. */
export function featureProven(state: RunState, earlier: readonly Check[]): Outcome {
  const comparison = comparisonOf(state);
  if (comparison && !changesSource(comparison) && state.options.testCommand) {
    return notProven(state, {
      detail: 'No source file changed.',
      action: 'Build the feature in the source.',
      userDecidesIf: 'there is nothing to build',
    });
  }
  const inputs = inputsOnceTestsPass(state, PROOF_CHECK, earlier);
  if ('status' in inputs) return inputs;

  const functions = newFunctionsOf(state);
  if (functions.length === 0) return withoutNewFunctions(state, inputs, earlier);

  const found = findNewTests(state, inputs, { namesSomethingNew: false });
  switch (found.kind) {
    case 'needs':
      return awaiting(state, found.request);
    case 'control-fails':
      return copyCannotRun(state, PROOF_CHECK, found);
    case 'none':
      return shortfall(state, 'No new test fails on the old source and passes now.', found);
    case 'flip':
      return withEmptiedFunctions(state, inputs, found, functions);
  }
}

/** One that does nothing as it is, such as an abstract method, is not worth a test. */
function newFunctionsOf(state: RunState): ChangedFunction[] {
  const functions = changedCodeOf(state)?.flatMap((file) => file.functions) ?? [];
  return functions.filter(({ isNew, emptying }) => isNew && emptying !== 'needless');
}

/** The proof of a fix will do, and its doubts stand. Beyond it, a test may fail for a new name. */
function withoutNewFunctions(
  state: RunState,
  inputs: ProofInputs,
  earlier: readonly Check[],
): Outcome {
  const asFix = fixProven(state, earlier);
  if (asFix.status !== 'fail' && asFix.status !== 'unavailable') return asFix;
  // A failure for a new name says nothing about code that cannot be read.
  if (changedCodeOf(state)?.every(({ form }) => form === 'unread') ?? true) return asFix;

  const found = findNewTests(state, inputs, { namesSomethingNew: true });
  if (found.kind === 'needs') return awaiting(state, found.request);
  if (found.kind !== 'flip') {
    return { ...asFix, remedy: asFix.remedy && { ...asFix.remedy, action: CHECK_THE_RESULT } };
  }
  return ifChangeIsRun(state, found, proven(state, inputs, found));
}

function withEmptiedFunctions(
  state: RunState,
  inputs: ProofInputs,
  flip: Flip,
  functions: ChangedFunction[],
): Outcome {
  const emptiable = functions.filter(({ emptying }) => emptying === 'possible');
  const others = functions.filter(({ emptying }) => emptying !== 'possible');
  if (emptiable.length === 0) return byRunningOnly(state, inputs, flip, others);

  const request = rewritingRequest(state, 'emptied', selectionOfControl(flip));
  const emptied = evidenceFor(state, request);
  if (!emptied) return awaiting(state, request);
  const measured = { ...flip, evidence: [...flip.evidence, emptied] };
  const names = namesOfFunctions(emptiable);
  const whenEmptied = `when ${names} ${emptiable.length === 1 ? 'is' : 'are'} emptied`;

  const { report } = emptied;
  const failures = isReusable(report) ? report.tests.filter(hasFailed) : [];
  const proving = keysOf(flip.tests);
  const noticing = distinct(failures).filter(
    (test) => proving.has(testKey(test)) && test.failure?.kind !== 'load',
  );
  if (noticing.length > 0) {
    const note = `${noticing.length === 1 ? 'It fails' : 'They fail'} again ${whenEmptied}.`;
    return proven(state, inputs, { ...measured, tests: noticing }, note);
  }

  // The emptied source may not compile or load, or may hang.
  const passing = passingKeys(report);
  const hasAnswer = flip.tests.every((test) => passing.has(testKey(test)));
  if (!hasAnswer) return byRunningOnly(state, inputs, flip, functions);
  if (others.length > 0) return byRunningOnly(state, inputs, flip, others);
  const detail = `${describeFlip(flip.tests)}, but no new test fails ${whenEmptied}.`;
  return shortfall(state, detail, measured);
}

/** For functions that cannot be emptied: a new test must at least run one. */
function byRunningOnly(
  state: RunState,
  inputs: ProofInputs,
  flip: Flip,
  functions: ChangedFunction[],
): Outcome {
  const lines = linesRunBy(state, flip);
  if (lines.kind === 'needs') return awaiting(state, lines.request);
  const unmeasured = `Whether a test notices an emptied ${namesOfFunctions(functions)} was not measured`;
  if (lines.kind === 'unmeasured') {
    return proven(
      state,
      inputs,
      flip,
      `${unmeasured}, nor which lines the tests run: ${lines.reason}.`,
    );
  }

  const measured = { ...flip, evidence: [...flip.evidence, ...lines.evidence] };
  const names = new Set(functions.map(({ name }) => name));
  const own = lines.functions.filter(({ name, isNew }) => isNew && names.has(name));
  if (own.every(({ reach }) => reach === 'unrun')) {
    const detail = `${describeFlip(flip.tests)}, but no new test runs ${namesOfFunctions(functions)}.`;
    return shortfall(state, detail, measured);
  }
  return proven(state, inputs, measured, `${unmeasured}.`);
}

function proven(state: RunState, inputs: ProofInputs, flip: Flip, note?: string): Outcome {
  const outcome = { ...provenBy(state, inputs, flip.tests), evidence: flip.evidence };
  return outcome.status === 'pass'
    ? { ...outcome, detail: sentences(outcome.detail, note) }
    : outcome;
}

function shortfall(state: RunState, detail: string, facts: Partial<Flip>): Outcome {
  const { tests, evidence } = facts;
  return noTestProves(state, { detail, action: CHECK_THE_RESULT, tests, evidence });
}

function describeFlip(tests: TestResult[]): string {
  const names = namesOf(tests, 3);
  if (tests.length === 1) return `${names} fails on the old source and passes now`;
  return `${names} fail on the old source and pass now`;
}

function namesOfFunctions(functions: ChangedFunction[]): string {
  return listedNames([...new Set(functions.map(({ name }) => name))], 3);
}
