// What each test gives to the code, and what it expects back.
import { callOf, type SyntaxNode } from '../../syntax';
import { type DeclaredTest, outlineTests } from '../../syntax/test-outline';
import { type Code, definitionOf, FUNCTION_TYPES } from './code';
import { literalOf, literalsIn, MAX_HOPS } from './literals';

export interface Example {
  file: string;
  line: number;
  /** Literals that reach the code: not titles or messages, nor what only an assertion is given. */
  inputs: Set<string>;
  /** All of its literals. */
  values: Set<string>;
  /** The names in it, such as those of the functions that it calls. */
  names: Set<string>;
}

/** Their own arguments are expectations, messages or titles. */
const CHECKING_CALL =
  /^_*(assert|expect|should)|[eE]quals?$|^to(Be|Have|Match|Contain|Throw)|^(is|eql?|same|ok|raises|throws|test|it)$|^(Fatal|Error|Log|Skip)f?$/;

export function examplesIn(code: Code): Example[] {
  return outlineTests(code).map((test) => exampleOf(test, code));
}

function exampleOf({ node, marks, body }: DeclaredTest, code: Code): Example {
  const loops = loopsAround(node);
  const table = node.field('function');
  const parts = [body, ...marks, ...loops, ...(table ? [table] : [])];
  const words = body.descendants().filter(({ type }) => type.endsWith('identifier'));
  return {
    file: code.path,
    line: node.startLine,
    inputs: new Set(parts.flatMap((part) => inputsIn(part, code, { isGiven: true, hops: 0 }))),
    values: new Set(parts.flatMap((part) => literalsIn(part, code))),
    names: new Set(words.map(({ text }) => text)),
  };
}

/** The rows of `for (const row of rows) test(…)` and `rows.forEach(…)`. */
function loopsAround(node: SyntaxNode): SyntaxNode[] {
  const outer = node.closest('for_in_statement', 'call_expression');
  if (!outer) return [];
  const call = callOf(outer);
  const rows = call?.name === 'forEach' ? call.receiver : outer.field('right');
  return [...(rows ? [rows] : []), ...loopsAround(outer)];
}

interface Position {
  /** Whether a literal that stands here is an input. */
  isGiven: boolean;
  hops: number;
}

function inputsIn(node: SyntaxNode, code: Code, { isGiven, hops }: Position): string[] {
  const literal = literalOf(node);
  if (literal !== undefined) return isGiven ? [literal] : [];
  const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
  if (definition && !FUNCTION_TYPES.includes(definition.type)) {
    return inputsIn(definition, code, { isGiven, hops: hops + 1 });
  }
  const inner = { isGiven: givesOn(node) ?? isGiven, hops };
  return node.namedChildren.flatMap((part) => inputsIn(part, code, inner));
}

/** Whether the literals directly inside are inputs. Undefined where they are as those outside. */
function givesOn(node: SyntaxNode): boolean | undefined {
  if (FUNCTION_TYPES.includes(node.type)) return true;
  if (node.type === 'assert_statement' || node.fieldName === 'condition') return false;
  const name = callOf(node)?.name ?? node.field('macro')?.text ?? calledInMacro(node);
  if (name === undefined || /^(vec|Some|Ok|Err|from)$/.test(name)) return undefined;
  return !CHECKING_CALL.test(name);
}

/** In a Rust macro, a call is a name with a bracketed list of tokens after it. */
function calledInMacro(node: SyntaxNode): string | undefined {
  if (node.type !== 'token_tree' || node.parent?.type !== 'token_tree') return undefined;
  const siblings = node.parent.children;
  const before = siblings[siblings.indexOf(node) - 1];
  return before?.type === 'identifier' ? before.text : undefined;
}
