// The assertions in a piece of test code, in one shape for all languages and libraries.
import { wordSet } from '../util/lists';
import { callOf, compactText, memberOf, unwrapped } from './calls';
import type { SyntaxNode } from './node';
import type { Language } from './parse';

export interface Assertion {
  /** All of it. For a bare failure such as `t.Fatal` or `throw`, the `if` that guards it. */
  node: SyntaxNode;
  /** What it demands, such as `strictEqual`, `not.toBe` or `assert_eq`. `if` for a guard. */
  matcher: string;
  /**
   * What it is given, messages included. Each is a list of nodes, since the arguments of a Rust
   * macro are bare tokens; elsewhere the list holds one. A guard has its condition.
   */
  operands: SyntaxNode[][];
}

/** The start of a chain, or a helper that is named for what it does. */
const ASSERTING_NAME = /^_*(assert|expect|should)($|[A-Z_])|^(Expect|Assert|So$)/;
/** Methods of a test's context in ava, tape, tap, QUnit and `node:test`. */
const CONTEXT_MATCHER =
  /^(is|not|ok|true|false|truthy|falsy|like|same|has|type|error|ifError|fail|regex|snapshot|rejects|resolves|match\w*|throws\w*|(not|doesNot)[A-Z]\w*|\w*[eE]quals?|\w+Same)$/;
const CONTEXT_NAME = /^(t|tt|st|t\d|test|tap)$/;
/** As they are imported from `node:assert`. */
const BARE_MATCHER =
  /^(ok|throws|rejects|doesNot(Throw|Reject|Match)|(not|deep|strict)\w*Equal|equal)$/;
const NOT_A_MATCHER = wordSet('any anything assertions hasAssertions extend New');
const ASYMMETRIC_MATCHER = /(Containing|Matching)$/;
const PYTHON_EXPECTATIONS = wordSet('raises warns deprecated_call');
const GO_FAILURES = wordSet('Error Errorf Fatal Fatalf Fail FailNow');
const GO_TEST_NAME = /^(t|tb|b|f|c|t\d|tt|st|\w+\.[tT](\(\))?)$/;
const GO_LIBRARIES = wordSet('assert require is qt must');
const RUST_FAILURES = wordSet('panic unreachable');
const GUARD_TYPES = ['if_statement', 'if_expression'];
const MAX_GUARD_DISTANCE = 4;

type Reader = (node: SyntaxNode) => Assertion | undefined;

const READERS: Record<Language, Reader> = {
  javascript: javascriptAssertion,
  python: pythonAssertion,
  go: goAssertion,
  rust: rustAssertion,
  java: namedAssertion,
};

/** In the order of the text, with those in nested functions. Helpers are not followed. */
export function assertionsIn(code: SyntaxNode, language: Language): Assertion[] {
  const found = code.descendants().flatMap((node) => READERS[language](node) ?? []);
  // One guard may hold several failures.
  return [...new Map(found.map((assertion) => [assertion.node, assertion])).values()];
}

/** Calls and members in a row, such as `expect(a).not.toBe(b)`. */
interface Chain {
  steps: string[];
  args: SyntaxNode[];
  isCalled: boolean;
  /** What stands before `.should`. */
  subject?: SyntaxNode;
}

function chainOf(expression: SyntaxNode): Chain {
  const node = unwrapped(expression);
  const call = callOf(node);
  const member = memberOf(node);
  const before = call ? call.receiver : member?.object;
  const name = call?.name ?? member?.name ?? (node.children.length === 0 ? node.text : '');
  const args = call?.args ?? [];
  if (before && name === 'should') return { steps: [name], args, isCalled: true, subject: before };

  const start = before ? chainOf(before) : { steps: [], args: [], isCalled: false };
  return {
    ...start,
    steps: [...start.steps, name],
    args: [...start.args, ...args],
    isCalled: start.isCalled || call !== undefined,
  };
}

/** Undefined unless the chain ends at this node. */
function wholeChainAt(node: SyntaxNode): Chain | undefined {
  if (!callOf(node) && !memberOf(node)) return undefined;
  const { parent } = node;
  const continues = parent && (memberOf(parent)?.object === node || node.fieldName === 'function');
  if (continues) return undefined;
  const chain = chainOf(node);
  return chain.isCalled ? chain : undefined;
}

function fromChain(node: SyntaxNode, { steps, args, subject }: Chain, start: number): Assertion {
  const matchers = steps.length > start + 1 ? steps.slice(start + 1) : steps.slice(start);
  const operands = subject ? [subject, ...args] : args;
  return { node, matcher: matchers.join('.'), operands: operands.map((operand) => [operand]) };
}

function namedAssertion(node: SyntaxNode): Assertion | undefined {
  const chain = wholeChainAt(node);
  const start = chain?.steps.findIndex((step) => ASSERTING_NAME.test(step)) ?? -1;
  if (!chain || start === -1) return undefined;
  const last = chain.steps.at(-1) ?? '';
  const isArgument = chain.steps.length === 2 && ASYMMETRIC_MATCHER.test(last);
  if (NOT_A_MATCHER.has(last) || isArgument) return undefined;
  return last === 'fail' ? guarded(node) : fromChain(node, chain, start);
}

function javascriptAssertion(node: SyntaxNode): Assertion | undefined {
  if (node.type === 'throw_statement') return guardOf(node) && guarded(node);
  const named = namedAssertion(node);
  const chain = named ? undefined : wholeChainAt(node);
  if (!chain || chain.steps.length > 2) return named;
  const [first = '', second] = chain.steps;
  const asserts =
    second === undefined
      ? BARE_MATCHER.test(first)
      : CONTEXT_NAME.test(first) && CONTEXT_MATCHER.test(second);
  return asserts ? fromChain(node, chain, 0) : undefined;
}

function pythonAssertion(node: SyntaxNode): Assertion | undefined {
  if (node.type === 'assert_statement') {
    return { node, matcher: 'assert', operands: node.namedChildren.map((operand) => [operand]) };
  }
  if (node.type === 'raise_statement') {
    return node.text.includes('AssertionError') ? guarded(node) : undefined;
  }
  const call = callOf(node);
  if (!call) return undefined;
  const isOfRunner = /^(self|pytest|)$/.test(compactText(call.receiver));
  if (isOfRunner && call.name === 'fail') return guarded(node);
  const asserts = /^_*assert/.test(call.name) || (isOfRunner && PYTHON_EXPECTATIONS.has(call.name));
  if (!asserts) return undefined;
  // A mock asserts about itself.
  const subject =
    call.receiver && /^assert_(\w*call|\w*await)/.test(call.name) ? [call.receiver] : [];
  return { node, matcher: call.name, operands: [...subject, ...call.args].map((arg) => [arg]) };
}

function goAssertion(node: SyntaxNode): Assertion | undefined {
  const call = callOf(node);
  if (!call) return undefined;
  const receiver = compactText(call.receiver);
  if (GO_FAILURES.has(call.name) && GO_TEST_NAME.test(receiver)) return guarded(node);

  const isOfLibrary = GO_LIBRARIES.has(receiver) && !NOT_A_MATCHER.has(call.name);
  const isOfSuite = /^(s|suite)\.(Require|Assert)\(\)$/.test(receiver);
  const assertion =
    isOfLibrary || isOfSuite
      ? { node, matcher: call.name, operands: call.args.map((arg) => [arg]) }
      : namedAssertion(node);
  if (!assertion || !GO_TEST_NAME.test(compactText(assertion.operands[0]?.[0]))) return assertion;
  return { ...assertion, operands: assertion.operands.slice(1) };
}

function rustAssertion(node: SyntaxNode): Assertion | undefined {
  if (node.type === 'call_expression') {
    const call = callOf(node);
    if (!call || !/^assert/.test(call.name)) return undefined;
    return { node, matcher: call.name, operands: call.args.map((arg) => [arg]) };
  }
  if (node.type !== 'macro_invocation') return undefined;
  const name = compactText(node.field('macro')).split('::').at(-1) ?? '';
  if (RUST_FAILURES.has(name)) return guarded(node);
  if (!name.includes('assert')) return undefined;

  const operands: SyntaxNode[][] = [[]];
  for (const token of node.children.at(-1)?.children.slice(1, -1) ?? []) {
    if (token.type === ',') operands.push([]);
    else if (!token.isComment) operands.at(-1)?.push(token);
  }
  return { node, matcher: name, operands: operands.filter((tokens) => tokens.length > 0) };
}

/** A bare failure asserts the condition under which it is reached. */
function guarded(failure: SyntaxNode): Assertion {
  const guard = guardOf(failure);
  const condition = guard?.field('condition');
  if (!guard || !condition) return { node: failure, matcher: 'fail', operands: [] };
  const initializer = guard.field('initializer');
  const operands = initializer ? [[condition], [initializer]] : [[condition]];
  return { node: guard, matcher: 'if', operands };
}

/** The `if` in whose first branch it stands directly. */
function guardOf(failure: SyntaxNode): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = failure;
  for (let distance = 0; node && distance < MAX_GUARD_DISTANCE; distance++) {
    const parent: SyntaxNode | undefined = node.parent;
    if (node.fieldName === 'consequence' && GUARD_TYPES.includes(parent?.type ?? '')) return parent;
    if (node.fieldName === 'body') return undefined;
    node = parent;
  }
  return undefined;
}
