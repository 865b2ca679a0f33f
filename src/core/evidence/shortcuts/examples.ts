// What each test gives to the code, and what it expects back.
import { callOf, compactText, type SyntaxNode } from '../../syntax';
import { type DeclaredTest, outlineTests } from '../../syntax/test-outline';
import { type Code, definitionOf, FUNCTION_TYPES } from './code';
import { literalOf, literalsIn, MAX_HOPS } from './literals';

export interface Example {
  file: string;
  line: number;
  /** Literals that reach the code: not titles or messages, nor what only an assertion is given. */
  inputs: Set<string>;
  /** Those among them that a call is given. Others, as in a table, may be what it expects. */
  args: Set<string>;
  /** All of its literals. */
  values: Set<string>;
  /** The names in it, such as those of the functions that it calls. */
  names: Set<string>;
}

/** Their own arguments are expectations, messages or titles. */
const CHECKING_CALL =
  /^_*(assert|expect|should)|[eE]quals?$|^to(Be|Have|Match|Contain|Throw)|^(is|eql?|same|ok|raises|throws|test|it)$|^(Fatal|Error|Log|Skip)f?$/;

const WRAPPING_CALL = /^(vec|Some|Ok|Err|from|New|to_string|into|parametrize|param|each|Run)$/;

export function examplesIn(code: Code): Example[] {
  return outlineTests(code).map((test) => exampleOf(test, code));
}

function exampleOf({ node, marks, body }: DeclaredTest, code: Code): Example {
  const loops = loopsAround(node);
  const table = node.field('function');
  const words = body.descendants().filter(({ type }) => type.endsWith('identifier'));
  const parts = [body, ...marks, ...loops, ...(table ? [table] : []), ...preparedFor(body, code)];
  const uses = parts.flatMap((part) => usesIn(part, code, 'data', 0));
  const literalsUsedAs = (...roles: Role[]): Set<string> =>
    new Set(uses.filter(({ role }) => roles.includes(role)).map(({ literal }) => literal));
  return {
    file: code.path,
    line: node.startLine,
    inputs: literalsUsedAs('argument', 'data'),
    args: literalsUsedAs('argument'),
    values: new Set(parts.flatMap((part) => literalsIn(part, code))),
    names: new Set(words.map(({ text }) => text)),
  };
}

/** What a test takes from a pytest fixture, or from a field that its set-up fills. */
function preparedFor(body: SyntaxNode, { definitions }: Code): SyntaxNode[] {
  const fields = body
    .descendants('attribute', 'member_expression')
    .map(compactText)
    .filter((name) => /^(self|cls|this)\./.test(name));
  const parameters = body.parent?.field('parameters')?.namedChildren ?? [];
  const fixtures = parameters
    .flatMap(({ text }) => definitions.get(text) ?? [])
    .filter(({ type }) => type === 'function_definition');
  return [...new Set([...fields.flatMap((name) => definitions.get(name) ?? []), ...fixtures])];
}

/** The rows of `for (const row of rows) test(…)` and `rows.forEach(…)`. */
function loopsAround(node: SyntaxNode): SyntaxNode[] {
  const outer = node.closest('for_in_statement', 'call_expression');
  if (!outer) return [];
  const call = callOf(outer);
  const rows = call?.name === 'forEach' ? call.receiver : outer.field('right');
  return [...(rows ? [rows] : []), ...loopsAround(outer)];
}

type Role = 'argument' | 'data' | 'expectation';

interface Use {
  literal: string;
  role: Role;
}

function usesIn(node: SyntaxNode, code: Code, role: Role, hops: number): Use[] {
  const literal = literalOf(node);
  if (literal !== undefined) return [{ literal, role }];
  const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
  if (definition && !FUNCTION_TYPES.includes(definition.type)) {
    return usesIn(definition, code, role, hops + 1);
  }
  const inner = roleInside(node) ?? role;
  return node.namedChildren.flatMap((part) => usesIn(part, code, inner, hops));
}

/** Undefined where it is the same as outside. */
function roleInside(node: SyntaxNode): Role | undefined {
  if (FUNCTION_TYPES.includes(node.type)) return 'data';
  if (node.type === 'assert_statement' || node.fieldName === 'condition') return 'expectation';
  const name = callOf(node)?.name ?? node.field('macro')?.text ?? calledInMacro(node);
  if (name === undefined || WRAPPING_CALL.test(name)) return undefined;
  return CHECKING_CALL.test(name) ? 'expectation' : 'argument';
}

/** In a Rust macro, a call is a name with a bracketed list of tokens after it. */
function calledInMacro(node: SyntaxNode): string | undefined {
  if (node.type !== 'token_tree' || node.parent?.type !== 'token_tree') return undefined;
  const siblings = node.parent.children;
  const before = siblings[siblings.indexOf(node) - 1];
  return before?.type === 'identifier' ? before.text : undefined;
}
