// How much an assertion demands, and whether a failure of it would reach the runner.
import { type Assertion, assertionsIn } from './assertions';
import { unwrapped } from './calls';
import type { SyntaxNode } from './node';
import type { Language } from './parse';
import { isString, tokensOf } from './tokens';

export const STRENGTH = {
  /** It holds whatever the code does. */
  none: 0,
  /** There is something: it is truthy, defined, of some type, or not one value. */
  something: 1,
  /** A bound, a part or a predicate. */
  partial: 2,
  exact: 3,
};

const CONDITION_MATCHER =
  /^(if|assert|assert_|debug_assert|ok|true|false|truthy|falsy|notOk|(assert|is)?(True|False)f?|isOk|toBe(Truthy|Falsy)|(to\.)?be\.(true|false|ok))$/;
const DENYING_MATCHER = /^(if|notOk)$|false|falsy/i;
const EQUALITY_MATCHER =
  /equal|eql|(^|[._])(eq|is|same)$|toBe$|Same$|snapshot|Exactly|MatchObject/i;
/** Equality with a length or with zero, as linters spell it. */
const MEASURE_MATCHER = /^(Len|Zero|Empty|toHaveLength)f?$/;
const NEGATED_MATCHER = /(^|\.)not|Not[A-Z]|_ne$|_not_/;
const EXISTENCE_MATCHER = /defined$|exists?$|instance|typeof|IsType|(^|\.)an?$/i;
const ERROR_MATCHER = /throw|reject|raises|warns/i;
const ANY_ERROR = /^(Error|Exception|BaseException)$/;
const NOTHING = /^(true|false|True|False|None|null|nil|undefined)$/;
const LITERAL_TYPE = /^(number|integer|float|\w+_literal|regex_pattern)$/;
const TYPE_TEST = /^(typeof|instanceof|isinstance|isArray|callable)$/;
const OPENING = /^[([{]$/;
const CLOSING = /^[)\]}]$/;
const FUNCTION_TYPE = /function|func_literal|closure|lambda/;

export function expectsError({ matcher }: Assertion): boolean {
  return ERROR_MATCHER.test(matcher);
}

export function strengthOf({ matcher, operands }: Assertion): number {
  const [first = [], second = []] = operands.map((operand) => operand.flatMap(tokensOf));
  if (matcher === 'fail') return STRENGTH.something;
  if (CONDITION_MATCHER.test(matcher)) {
    return strengthOfCondition(first, DENYING_MATCHER.test(matcher));
  }
  if (MEASURE_MATCHER.test(matcher)) return STRENGTH.exact;
  if (ERROR_MATCHER.test(matcher)) {
    const named = [first, second].filter((operand) => !ANY_ERROR.test(codeOf(operand)));
    const wanted = /^(assert)?(raises|warns)/i.test(matcher) ? 1 : 2;
    const namesError = named.filter((operand) => operand.length > 0).length >= wanted;
    return namesError ? STRENGTH.partial : STRENGTH.something;
  }
  if (!EQUALITY_MATCHER.test(matcher)) {
    const isOfExistence = EXISTENCE_MATCHER.test(matcher) || /not.*(null|none|nil)$/i.test(matcher);
    return isOfExistence ? STRENGTH.something : STRENGTH.partial;
  }
  return strengthOfEquality(first, second, NEGATED_MATCHER.test(matcher));
}

function strengthOfEquality(one: SyntaxNode[], other: SyntaxNode[], isNegated: boolean): number {
  const isAlwaysTrue = codeOf(one) === codeOf(other) || [...one, ...other].every(isConstant);
  if (isAlwaysTrue) return STRENGTH.none;
  const takesAnything = /^(expect \. any|(mock \. )?ANY$)/.test(codeOf(other));
  if (isNegated || takesAnything || one[0]?.text === 'typeof') return STRENGTH.something;
  // `equal(isEmpty(a), true)` says no more than `ok(isEmpty(a))`.
  if (NOTHING.test(codeOf(one)) || NOTHING.test(codeOf(other))) return STRENGTH.something;
  return STRENGTH.exact;
}

/** `isDenied`: the test fails if the condition holds. */
function strengthOfCondition(tokens: SyntaxNode[], isDenied: boolean): number {
  if (tokens.every(isConstant)) return STRENGTH.none;
  const outer = outermost(tokens);
  const splitAt = (pattern: RegExp): SyntaxNode[][] | undefined => {
    const sign = outer.find(({ text }) => pattern.test(text));
    const at = sign ? tokens.indexOf(sign) : -1;
    return at > 0 ? [tokens.slice(0, at), tokens.slice(at + 1)] : undefined;
  };
  const partsOf = (sides: SyntaxNode[][]): number[] =>
    sides.map((side) => strengthOfCondition(side, isDenied));

  const either = splitAt(/^(\|\||or)$/);
  if (either) return isDenied ? Math.max(...partsOf(either)) : Math.min(...partsOf(either));
  const both = splitAt(/^(&&|and)$/);
  if (both) return Math.max(...partsOf(both));
  const [one, other] = splitAt(/^(===?|!==?|is)$/) ?? [];
  if (one && other) {
    const isUnequal = /^!/.test(tokens[one.length]?.text ?? '') || other[0]?.text === 'not';
    return strengthOfEquality(one, other, isUnequal !== isDenied);
  }
  if (tokens.some(({ text }) => TYPE_TEST.test(text))) return STRENGTH.something;
  if (tokens.some(({ text }) => /equal|^(diff|eq)$/i.test(text))) return STRENGTH.exact;
  const isBounded = splitAt(/^([<>]=?|in)$/) !== undefined;
  const isPredicate = tokens.some(({ text }) =>
    /^(includes|contains|match\w*|test|search|(starts|ends)_?with|Has\w+|Is|every|all)$/i.test(
      text,
    ),
  );
  return isBounded || isPredicate ? STRENGTH.partial : STRENGTH.something;
}

/** The tokens outside all brackets, but for those around the whole. */
function outermost(tokens: SyntaxNode[]): SyntaxNode[] {
  const outer: SyntaxNode[] = [];
  let depth = 0;
  for (const token of tokens) {
    if (OPENING.test(token.text)) depth++;
    else if (CLOSING.test(token.text)) depth--;
    else if (depth === 0) outer.push(token);
  }
  return outer.length === 0 && tokens[0]?.text === '(' ? outermost(tokens.slice(1, -1)) : outer;
}

export function isLiteral(token: SyntaxNode): boolean {
  return isString(token) || (token.isNamed && LITERAL_TYPE.test(token.type));
}

function isConstant(token: SyntaxNode): boolean {
  if (isString(token)) return token.descendants('identifier').length === 0;
  return !token.isNamed || isLiteral(token) || NOTHING.test(token.text);
}

function codeOf(tokens: SyntaxNode[]): string {
  return tokens.map(({ text }) => text).join(' ');
}

/** It is still written, but a `return`, a constant condition or a `catch` takes its effect away. */
export function isDisarmed({ node }: Assertion, body: SyntaxNode, language: Language): boolean {
  for (let part = node; part !== body && part.parent; part = part.parent) {
    const { parent } = part;
    const earlier = parent.namedChildren.filter(({ end }) => end <= part.start);
    const isInBlock = /block$|^statement_list$/.test(parent.type);
    const isAtTop = parent === body || parent.parent === body;
    if (isInBlock && earlier.some(isAtTop ? mayReturnSilently : isReturn)) return true;

    const condition = parent.field('condition');
    const isInBranch = condition && part !== condition && part.fieldName !== 'alternative';
    if (isInBranch && /^(false|False|0)$/.test(unwrapped(condition).text)) return true;
    if (part.fieldName === 'body' && swallowsFailures(parent, language)) return true;
  }
  return false;
}

function isReturn(statement: SyntaxNode): boolean {
  const [first] = tokensOf(statement);
  return first?.text === 'return';
}

/** A `return`, or an `if` that holds nothing else. */
function mayReturnSilently(statement: SyntaxNode): boolean {
  const inner = statement.type === 'expression_statement' ? statement.namedChildren[0] : statement;
  const branch = inner?.field('consequence');
  if (!branch) return isReturn(statement);
  const words = tokensOf(branch).filter(({ text }) => !/^[{};\s]*$/.test(text));
  return words.length === 1 && words[0]?.text === 'return';
}

function swallowsFailures(statement: SyntaxNode, language: Language): boolean {
  if (statement.type !== 'try_statement') return false;
  return statement.children.some((handler) => {
    if (handler.type !== 'catch_clause' && handler.type !== 'except_clause') return false;
    const [caught] = handler.namedChildren.filter(({ type }) => type !== 'block');
    const isNarrow = language === 'python' && caught && !/Exception|Assert/.test(caught.text);
    const passesOn = handler.descendants().some(({ type }) => /^(throw|raise|call)/.test(type));
    return !isNarrow && !passesOn && assertionsIn(handler, language).length === 0;
  });
}

/** Whether the test could end well without coming to it. */
export function canBeBypassed({ node }: Assertion, body: SyntaxNode): boolean {
  for (let part = node.parent; part && part !== body; part = part.parent) {
    const isBranching = /^(if|for|while|switch|match|try|loop|select|expression_switch)_/;
    if (isBranching.test(part.type) || FUNCTION_TYPE.test(part.type)) return true;
    if (/^(&&|\|\|)$/.test(part.field('operator')?.text ?? '')) return true;
  }
  return tokensOf(body).some(({ text, start }) => text === 'return' && start < node.start);
}
