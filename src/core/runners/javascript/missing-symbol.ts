// Whether a test failed because the source lacks a name, judged by the error and the test's code.
import type { Chain } from '../../syntax/javascript-references';
import type { Statement } from '../../syntax/javascript-statement';
import type { Thrown } from './records';
import type { TestSource } from './test-source';

export interface FailingCode {
  /** Those at the stack's frames in test files, innermost first. */
  statements: Statement[];
  /** The file of the first. */
  source: TestSource;
}

const TEXT_SEARCHED = 1000;
const TYPE_ERROR = /^TypeError\b/;
const NOT_CALLABLE = /([\w$]+)['"\]]{0,2}\)? is not a (?:function|constructor)/;
const PROPERTY_OF_UNDEFINED =
  /^TypeError: Cannot (?:read|set) properties of undefined \((?:reading|setting) '(\w+)'\)/;
const UNDEFINED_TAKEN_APART =
  /^TypeError: (?:Cannot destructure property '\w+' of ')?([\w$.]+)(?:' as it is undefined| is not iterable)/;
/** A compiler writes `added` as `_lib.added` or `import_lib.added`. */
const COMPILED_MODULE_NAME = /^(import)?_\w+$/;
const UNDEFINED_VALUE = /^['"]?undefined['"]?$/;
const RECEIVED_UNDEFINED =
  /Received( has value| value)?: +"?undefined|expected '?undefined'? |^-\s?undefined$/m;
const FUNCTION_TYPE = /['"]function['"]/;
const PROPERTY_MATCHERS = ['toHaveProperty', 'property', 'ownProperty', 'keys'];

const BUILT_IN_TYPES = [Array, String, Promise, Map, Set, Number, Date, RegExp];
const BUILT_IN_METHODS = new Set(
  BUILT_IN_TYPES.flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);

export function reachesForMissingSymbol(thrown: Thrown, code: FailingCode): boolean {
  const { statements, source } = code;
  if (statements[0]?.isUnreadable && couldBeMissingSymbol(thrown)) return true;
  if (callsWhatIsMissing(thrown, code) || readsFromWhatIsMissing(thrown, code)) return true;
  return statements.some((statement) => {
    return (
      checksPresence(statement, source) ||
      wantsMissingFunction(thrown, statement, source) ||
      assertsOnMissingExport(thrown, statement, source)
    );
  });
}

/** Code that we cannot see into gets no benefit of the doubt. */
function couldBeMissingSymbol(thrown: Thrown): boolean {
  if (sawUndefined(thrown) || sawFalse(thrown)) return true;
  return TYPE_ERROR.test(thrown.message) || uncallableName(thrown) !== undefined;
}

function callsWhatIsMissing(thrown: Thrown, { statements, source }: FailingCode): boolean {
  const name = uncallableName(thrown);
  if (name === undefined) return false;
  const [statement] = statements;
  const isImported = source.imported.has(name);
  // An assertion such as `throws` quotes the error that it caught, which may be the source's own.
  const isQuoted = !TYPE_ERROR.test(thrown.message);
  if (isQuoted) return isImported || statement?.calledNames.has(name) === true;
  if (!BUILT_IN_METHODS.has(name) || !statement) return true;

  // `parse(text).map is not a function` shows a wrong result, but `lib.map` a new export.
  const receiver = statement.calls.find((call) => call.name === name && call.receiver)?.receiver;
  if (receiver === undefined) return isImported;
  if (receiver === 'new') return true;
  return source.imported.has(receiver[0] ?? '') || source.instances.has(receiver.join('.'));
}

/** `lib.LIMITS.depth` or `newFunction.call(...)`, where the export is undefined. */
function readsFromWhatIsMissing({ message }: Thrown, { statements, source }: FailingCode): boolean {
  const property = PROPERTY_OF_UNDEFINED.exec(message)?.[1];
  const reads = statements[0]?.reads ?? [];
  const readsOfProperty = reads.filter((chain) => chain.at(-1) === property);
  const suspects = readsOfProperty.map((chain) => chain.slice(0, -1));
  const takenApart = UNDEFINED_TAKEN_APART.exec(message)?.[1];
  if (takenApart) suspects.push(takenApart.split('.'));

  return suspects.some((chain) => {
    const isCompiled = COMPILED_MODULE_NAME.test(chain[0] ?? '');
    return isExport(chain, source) || (isCompiled && isExport(chain.slice(1), source));
  });
}

/** Whatever value the assertion saw, the statement is about whether a name is there. */
function checksPresence({ calls, guardedByAbsenceOf }: Statement, source: TestSource): boolean {
  if (guardedByAbsenceOf && isExport(guardedByAbsenceOf, source)) return true;
  return calls.some(({ name, receiver }) => {
    if (name === 'respondTo') return true;
    return name === 'hasOwnProperty' && Array.isArray(receiver) && isExport(receiver, source);
  });
}

function wantsMissingFunction(thrown: Thrown, statement: Statement, source: TestSource): boolean {
  const { probe, mentionsFunctionType, examinesResult, hasOptionalCall } = statement;
  const wantsFunction = mentionsFunctionType || FUNCTION_TYPE.test(thrown.expected ?? '');
  if (sawFalse(thrown) && probe?.asks === 'type' && wantsFunction) return true;
  if (!sawUndefined(thrown)) return false;
  if (hasOptionalCall || (wantsFunction && !examinesResult)) return true;
  // A property that the file calls elsewhere is a method.
  const property = probe?.subject.slice(1).at(-1);
  return property !== undefined && source.calledMethods.has(property);
}

function assertsOnMissingExport(thrown: Thrown, statement: Statement, source: TestSource): boolean {
  const { probe, calls } = statement;
  if (!probe || !isExport(probe.subject, source)) return false;
  if (sawFalse(thrown)) return probe.asks !== 'value';
  if (sawUndefined(thrown) || probe.asks === 'keys') return true;
  return calls.some(({ name }) => PROPERTY_MATCHERS.includes(name));
}

/**
 * A module, one of its exports, or a member of an exported class. Anything deeper is state, which
 * a bug can leave undefined.
 */
function isExport(chain: Chain, source: TestSource): boolean {
  if (!source.imported.has(chain[0] ?? '')) return false;
  return chain.length <= 2 || chain.includes('prototype');
}

function uncallableName({ message, actual = '' }: Thrown): string | undefined {
  const text = `${message.slice(0, TEXT_SEARCHED)}\n${actual.slice(0, TEXT_SEARCHED)}`;
  return NOT_CALLABLE.exec(text)?.[1];
}

function sawUndefined({ message, actual = '' }: Thrown): boolean {
  return UNDEFINED_VALUE.test(actual) || RECEIVED_UNDEFINED.test(message);
}

function sawFalse({ message, actual }: Thrown): boolean {
  return actual === 'false' || message.includes('Received: false');
}
