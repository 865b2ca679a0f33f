// What the statement at a position of a JavaScript or TypeScript file does.
import {
  isOptionalCall,
  operandOf,
  presenceCheckOf,
  type Probe,
  probeOfAssertion,
} from './javascript-probes';
import {
  accessOf,
  calledName,
  calleeOf,
  type Chain,
  chainOf,
  firstArgument,
} from './javascript-references';
import type { SyntaxNode } from './node';
import { stringValue } from './tokens';

/** Both count from 1, as in a stack. A column of 0 is unknown. */
export interface Position {
  line: number;
  column: number;
}

export interface Call {
  /** `b` for `a.b()`. */
  name: string;
  /** `['a']` for `a.b()`, and `new` for `new A().b()`. Absent for the result of a call. */
  receiver?: Chain | 'new';
}

export interface Statement {
  /** It did not parse, so the other facts may be incomplete. */
  isUnreadable: boolean;
  /** Its own, without those in the blocks that it holds. */
  calls: Call[];
  /** The names that it calls, in its callbacks too. */
  calledNames: Set<string>;
  /** The chains that it reads, and each start of them. */
  reads: Chain[];
  /** What its first assertion asks. */
  probe?: Probe;
  /** It is reached only if this is absent. */
  guardedByAbsenceOf?: Chain;
  hasOptionalCall: boolean;
  /** It names the type of functions: `'function'`, `Function` or `isFunction`. */
  mentionsFunctionType: boolean;
  /** It has `typeof f()` or `expect(f())`. */
  examinesResult: boolean;
}

export const UNREADABLE_STATEMENT: Statement = {
  isUnreadable: true,
  calls: [],
  calledNames: new Set(),
  reads: [],
  hasOptionalCall: false,
  mentionsFunctionType: false,
  examinesResult: false,
};

const CALL_TYPES = ['call_expression', 'new_expression'];
const BLOCK_TYPES = ['statement_block', 'class_body', 'program'];
const STATEMENT_TYPE = /_(statement|declaration|definition)$/;

/** `text` is that of the whole file. Undefined where there is no code. */
export function statementAt(
  root: SyntaxNode,
  text: string,
  position: Position,
): Statement | undefined {
  const node = statementNodeAt(root, text, position);
  if (!node) return undefined;
  const own = outsideBlocks(node);
  const calls = own.filter(({ type }) => CALL_TYPES.includes(type));
  const allCalls = node.descendants(...CALL_TYPES);
  return {
    isUnreadable: own.some(({ isError }) => isError) || node.closest('ERROR') !== undefined,
    calls: calls.flatMap((call) => callOf(call) ?? []),
    calledNames: new Set(allCalls.flatMap((call) => calledName(call) ?? [])),
    reads: own.map(chainOf).filter((chain) => chain !== undefined),
    probe: calls.map(probeOfAssertion).find((probe) => probe !== undefined),
    guardedByAbsenceOf: absenceGuarding(node),
    hasOptionalCall: calls.some(isOptionalCall),
    mentionsFunctionType: own.some(namesFunctionType),
    examinesResult: own.some(examinesResult),
  };
}

function statementNodeAt(
  root: SyntaxNode,
  text: string,
  { line, column }: Position,
): SyntaxNode | undefined {
  const lines = text.split('\n', line);
  if (line < 1 || lines.length < line) return undefined;
  const lineLength = lines.at(-1)?.length ?? 0;
  const lineStart = lines.join('\n').length - lineLength;
  if (column >= 1 && column <= lineLength) {
    const exact = statementAround(root, lineStart + column - 1);
    if (exact) return exact;
  }
  const onLine = root.descendants().filter((node) => node.startLine === line && isStatement(node));
  return onLine.at(-1) ?? statementAround(root, lineStart);
}

/** The innermost. Undefined between the statements of a block. */
function statementAround(node: SyntaxNode, offset: number): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  let current: SyntaxNode | undefined = node;
  while (current) {
    if (BLOCK_TYPES.includes(current.type)) found = undefined;
    else if (isStatement(current)) found = current;
    current = current.children.find(({ start, end }) => start <= offset && offset < end);
  }
  return found;
}

/** The body of `() => x` counts, so that braces around it change nothing. */
function isStatement(node: SyntaxNode): boolean {
  if (BLOCK_TYPES.includes(node.type)) return false;
  const isArrowBody = node.fieldName === 'body' && node.parent?.type === 'arrow_function';
  return isArrowBody || node.isError || STATEMENT_TYPE.test(node.type);
}

function outsideBlocks(node: SyntaxNode): SyntaxNode[] {
  if (BLOCK_TYPES.includes(node.type)) return [];
  return [node, ...node.children.flatMap(outsideBlocks)];
}

function callOf(node: SyntaxNode): Call | undefined {
  const name = calledName(node);
  if (name === undefined) return undefined;
  const object = accessOf(calleeOf(node))?.object;
  return { name, receiver: object?.type === 'new_expression' ? 'new' : chainOf(object) };
}

/** As in `if (!lib.added) throw ...`, or the `else` of the opposite condition. */
function absenceGuarding(statement: SyntaxNode): Chain | undefined {
  const branch = branchLedBy(statement);
  const isElse = branch.parent?.type === 'else_clause';
  const conditional = isElse ? branch.parent?.parent : branch.parent;
  if (conditional?.type !== 'if_statement') return undefined;
  const check = presenceCheckOf(conditional.field('condition'));
  return check?.holdsIfPresent === isElse ? check.subject : undefined;
}

/** A block stands for its first statement, and for one that fails outright. */
function branchLedBy(statement: SyntaxNode): SyntaxNode {
  const block = statement.parent;
  if (block?.type !== 'statement_block') return statement;
  const [expression] = statement.namedChildren;
  const callsFail = expression !== undefined && calledName(expression) === 'fail';
  const failsOutright = callsFail || statement.type === 'throw_statement';
  return failsOutright || block.namedChildren[0] === statement ? block : statement;
}

function namesFunctionType(node: SyntaxNode): boolean {
  if (stringValue(node) === 'function') return true;
  const isName = node.type === 'identifier' || node.type === 'property_identifier';
  return isName && (node.text === 'Function' || node.text.includes('isFunction'));
}

function examinesResult(node: SyntaxNode): boolean {
  const examined = calledName(node) === 'expect' ? firstArgument(node) : operandOf(node, 'typeof');
  return examined?.type === 'call_expression';
}
