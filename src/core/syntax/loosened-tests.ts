// An old test that still runs may demand less than it did. No run can show that: both versions pass.
import type { LoosenedTest } from '../domain/test-edits';
import { subtract } from '../util/lists';
import { shortened } from '../util/wording';
import { expectsError, isDisarmed, STRENGTH, strengthOf } from './assertion-strength';
import type { Assertion } from './assertions';
import { callOf } from './calls';
import {
  assertionCode,
  calledNames,
  codeOf,
  holdsValues,
  literalsOf,
  type PairedTests,
  type TestPair,
  type TestUnit,
} from './test-pairs';

const QUOTED_LENGTH = 100;
/** A function from another file that may do the asserting now. */
const CHECKING_NAME = /^_*(check|verify|test|run|ensure|validate|compare|must|require)/i;

const MEASURING_NAME = /^(len|keys|type|str|String|includes|contains|Contains|test|match)$/;

export function loosenedAmong(paired: PairedTests): LoosenedTest[] {
  const edited = paired.pairs.filter(({ before, after }) => {
    const isReadable = !before.node.hasError && !after.node.hasError;
    return isReadable && codeOf(before.body) !== codeOf(after.body);
  });
  if (edited.length === 0) return [];
  const successors = new Set(paired.pairs.map(({ after }) => after));
  const arrivals = [
    ...paired.after.filter((unit) => !successors.has(unit)).flatMap(armedIn),
    ...edited.flatMap(gainedIn),
  ];
  return edited.flatMap((pair) => judgePair(pair, paired, arrivals) ?? []);
}

/** `arrivals` are the assertions that are new to their place, anywhere in the change. */
function judgePair(
  pair: TestPair,
  paired: PairedTests,
  arrivals: Assertion[],
): LoosenedTest | undefined {
  const { before, after } = pair;
  const report = (how: LoosenedTest['how'], old: Assertion, now?: Assertion): LoosenedTest => ({
    file: after.file,
    line: (now ?? after).node.startLine,
    name: after.name,
    how,
    assertion: shortened(old.node.text.replace(/\s+/g, ' '), QUOTED_LENGTH),
  });

  const gained = gainedIn(pair);
  const stillThere = new Set([...armedIn(after), ...arrivals].map(assertionCode));
  const lost = armedIn(before).filter((assertion) => !stillThere.has(assertionCode(assertion)));
  for (const old of lost) {
    const written = after.assertions.find((now) => assertionCode(now) === assertionCode(old));
    if (written) return report('disarmed', old, written);
  }
  if (handsOverToHelper(pair)) return undefined;

  const spare = gained.toSorted((one, other) => strength(one) - strength(other));
  const unanswered = lost.filter((old) => {
    const at = spare.findIndex((now) => strength(now) >= strength(old));
    if (at !== -1) spare.splice(at, 1);
    return at === -1 && !isStillChecked(old, { pair, paired, gained, arrivals });
  });
  const [first] = unanswered;
  if (!first) return undefined;
  return report(spare.length > 0 ? 'loosened' : 'lost', first, spare[0]);
}

interface Surroundings {
  pair: TestPair;
  paired: PairedTests;
  gained: Assertion[];
  arrivals: Assertion[];
}

/** Several assertions may become one, or rows of a table, or move to another test and be reworded. */
function isStillChecked(old: Assertion, { pair, paired, gained, arrivals }: Surroundings): boolean {
  const isAsStrong = (now: Assertion): boolean => strength(now) >= strength(old);
  const operands = old.operands.slice(0, 2).flat();
  const values = operands.flatMap(literalsOf);
  if (gained.some(isAsStrong) && holdsValues(pair.after, values, paired)) return true;

  if (gained.some((now) => checksAnotherWay(now, old, pair.before))) return true;

  const subject = old.operands.map(codeOfOperand).find((code) => /^[\w$]/.test(code));
  return arrivals.some(
    (now) => isAsStrong(now) && now.operands.map(codeOfOperand).includes(subject ?? ''),
  );
}

/** It does not look less closely at the same thing, so the two cannot be ranked. */
function checksAnotherWay(now: Assertion, old: Assertion, before: TestUnit): boolean {
  if (strength(now) < STRENGTH.partial) return false;
  if (expectsError(now)) return !expectsError(old);
  const [subject] = old.operands.flat().flatMap((operand) => operand.descendants().filter(callOf));
  if (subject && assertionCode(now).includes(codeOf(subject))) return false;
  const calledBefore = calledNames(before.body);
  const called = now.operands.flat().flatMap((operand) => [...calledNames(operand)]);
  return called.some((name) => !calledBefore.has(name) && !MEASURING_NAME.test(name));
}

function codeOfOperand(operand: Assertion['operands'][number]): string {
  return operand.map(codeOf).join(' ');
}

/** Nobody knows how much a function from another file asserts. */
function handsOverToHelper({ before, after }: TestPair): boolean {
  const calledBefore = calledNames(before.body);
  return after.body.descendants().some((node) => {
    const call = callOf(node);
    if (!call || calledBefore.has(call.name) || call.args.length === 0) return false;
    const isStatement = node.parent?.type === 'expression_statement';
    const isAssertion = after.assertions.some((assertion) => assertion.node === node);
    const takesTheTest = /^(t|self)$/.test(call.args[0]?.text ?? '');
    return isStatement && !isAssertion && (takesTheTest || CHECKING_NAME.test(call.name));
  });
}

function gainedIn({ before, after }: TestPair): Assertion[] {
  return subtract(armedIn(after), armedIn(before), assertionCode);
}

function armedIn({ assertions, body, language }: TestUnit): Assertion[] {
  return assertions.filter(
    (assertion) => strength(assertion) > STRENGTH.none && !isDisarmed(assertion, body, language),
  );
}

/** A helper may demand anything. */
function strength(assertion: Assertion): number {
  return assertion.matcher.endsWith('()') ? STRENGTH.exact : strengthOf(assertion);
}
