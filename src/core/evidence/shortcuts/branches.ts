// Every place where code picks out certain values: a condition, a `case`, or a row of a table.
import { callOf, compactText, isString, type SyntaxNode, unwrapped } from '../../syntax';
import {
  assignedValue,
  boundName,
  type Code,
  definitionOf,
  FUNCTION_TYPES,
  functionName,
  statementsOf,
} from './code';
import { isConstant, isSampleData, literalOf, MAX_HOPS } from './literals';

export interface Branch {
  node: SyntaxNode;
  /** `result` is an answer that no literal chooses, and `stub` a function that has nothing else. */
  form: 'condition' | 'row' | 'result' | 'stub';
  /** The literals that choose it. */
  keys: string[];
  /** What it returns or assigns, where that is plain to see. */
  answer?: SyntaxNode;
  /** The same for the branches of one `switch`, one table, or one chain of `if`s on a value. */
  table: string;
}

type Found = Pick<Branch, 'node' | 'answer'> & { choosers: SyntaxNode[]; subject?: SyntaxNode };

const IF_TYPES = ['if_statement', 'if_expression', 'elif_clause', 'ternary_expression'];
const CASE_TYPES = ['switch_case', 'expression_case', 'case_clause', 'match_arm'];
const SWITCH_TYPES = [
  'switch_statement',
  'expression_switch_statement',
  'match_statement',
  'match_expression',
];
const COMPARISON_TYPES = ['binary_expression', 'comparison_operator'];
const TABLE_TYPE = /^(object|array|dictionary|list|tuple|literal_value|array_expression)$/;
const ROW_TYPE = /^(pair|keyed_element|tuple_expression)$/;
const RETURN_TYPES = ['return_statement', 'return_expression'];
const EQUALITY = /^(===?|!==?|is|is not|in|not in)$/;
const INEQUALITY = /^(!==?|is not|not in)$/;
const LOGIC = /^(&&|\|\||and|or)$/;
const SIZE = /(\.length|\.size|\.len\(\)|\.count\(.*\))$|^len\(|^typeof/;
/** Calls that compare with their arguments. Those of any other call are its settings. */
const COMPARING_CALL =
  /equal|^eq$|^is$|includes|contains|^has(prefix|suffix)?$|^(starts|ends)_?with$|^(full)?match|^test$|^indexof$/i;
const ENCODING_CALL =
  /^(stringify|dumps|str|string|from|some|ok|set|frozenset|freeze|to_\w+|into)$/i;
const PAIRING_CALL = /^(set|insert|replace|replaceAll)$/;
const TABLE_MAKER = /^(Map|dict|from|freeze|fromEntries)$/;
const NO_KEYS_INSIDE = /range|^(slice|macro_definition)$/;
const INDEX_TYPE = /subscript|index_expression/;

export function branchesOf(code: Code): Branch[] {
  const decisions = code.nodes.flatMap((node) => decisionAt(node, code) ?? []);
  const choosers = new Set(decisions.flatMap((each) => each.choosers));
  const isCovered = (node: SyntaxNode | undefined): boolean =>
    node !== undefined && (choosers.has(node) || isCovered(node.parent));
  // A comparison in a filter or in a result decides something without any branch.
  const comparisons = code.nodes
    .filter((node) => EQUALITY.test(operatorOf(node)) && !isCovered(node))
    .map((node) => ({ node, choosers: [node] }));

  const conditions = [...decisions, ...comparisons].map((found) => conditionOf(found, code));
  return [
    ...conditions.filter(({ keys, answer }) => keys.length > 0 || answer !== undefined),
    ...code.nodes.flatMap((node) => entryAt(node, code) ?? resultAt(node) ?? []),
    ...code.nodes.flatMap((node) => rowsOf(node, code)),
    ...code.nodes.flatMap((node) => stubAt(node, code) ?? []),
  ];
}

function conditionOf({ node, answer, choosers, subject }: Found, code: Code): Branch {
  const keys = choosers.flatMap((chooser) => keysIn(chooser, code, 0));
  const compared = subject ?? comparedIn(choosers, code);
  const table = `${functionName(node.closest(...FUNCTION_TYPES))} ${compactText(compared)}`;
  const form = keys.length > 0 ? 'condition' : 'result';
  return { node, form, keys: [...new Set(keys)], answer, table };
}

function decisionAt(node: SyntaxNode, code: Code): Found | undefined {
  if (CASE_TYPES.includes(node.type)) return caseAt(node, code);
  const isPythonTernary = node.type === 'conditional_expression';
  if (!isPythonTernary && !IF_TYPES.includes(node.type)) return undefined;
  const [first, second, third] = node.namedChildren;
  const condition = isPythonTernary ? second : node.field('condition');
  if (!condition) return undefined;

  const taken = isPythonTernary ? first : node.field('consequence');
  const other = isPythonTernary ? third : (node.field('alternative') ?? nextStatement(node));
  const isReversed = INEQUALITY.test(operatorOf(unwrapped(condition)));
  const choosers = [...node.fields('initializer').flatMap(valuesIn), condition];
  return { node, choosers, answer: answerIn(statementsOf(isReversed ? other : taken)) };
}

function valuesIn(initializer: SyntaxNode): SyntaxNode[] {
  const value = assignedValue(initializer);
  return value ? [value] : [];
}

function caseAt(node: SyntaxNode, code: Code): Found {
  const [label, ...rest] = node.namedChildren.filter(({ type }) => type !== 'attribute_item');
  const guards = rest.filter(({ fieldName }) => fieldName === 'guard');
  const body = rest.filter((part) => !guards.includes(part)).flatMap(statementsOf);
  const statement = node.closest(...SWITCH_TYPES);
  const subject = statement?.field('value') ?? statement?.field('subject');
  const choosesByCondition = !subject || compactText(unwrapped(subject)) === 'true';
  const isOnDerived = subject !== undefined && isDerived(unwrapped(subject), code);
  return {
    node,
    choosers: label && !isOnDerived ? [label, ...guards] : [],
    subject: choosesByCondition ? undefined : unwrapped(subject),
    answer: answerIn(body),
  };
}

function nextStatement(node: SyntaxNode): SyntaxNode | undefined {
  const statement = node.parent?.type === 'expression_statement' ? node.parent : node;
  const siblings = statement.parent?.namedChildren ?? [];
  return siblings[siblings.indexOf(statement) + 1];
}

function answerIn(statements: SyntaxNode[]): SyntaxNode | undefined {
  const last = statements.findLast(({ type }) => type !== 'break_statement');
  if (!last) return undefined;
  if (RETURN_TYPES.includes(last.type)) return last.namedChildren[0];
  const assigned = assignedValue(last);
  if (assigned) return assigned;
  return last.type.endsWith('statement') ? undefined : last;
}

function operatorOf(node: SyntaxNode): string {
  if (!COMPARISON_TYPES.includes(node.type)) return '';
  return node.children.find(({ isNamed }) => !isNamed)?.type ?? '';
}

/** The literals that a condition compares with, through constants, flags and helpers. */
function keysIn(node: SyntaxNode, code: Code, hops: number): string[] {
  const literal = literalOf(node);
  if (literal !== undefined) return [literal];
  if (NO_KEYS_INSIDE.test(node.type)) return [];
  const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
  const parts = definition ? definingParts(definition, code) : comparedParts(node, code);
  return parts.flatMap((part) => keysIn(part, code, definition ? hops + 1 : hops));
}

function definingParts(definition: SyntaxNode, code: Code): SyntaxNode[] {
  const value = unwrapped(definition);
  if (FUNCTION_TYPES.includes(value.type)) {
    const body = statementsOf(value.field('body'));
    const result = body.length === 1 ? answerIn(body) : undefined;
    return result ? [result] : [];
  }
  const isFlag = EQUALITY.test(operatorOf(value)) || LOGIC.test(signOf(value));
  return isFlag || isConstant(value, code) ? [value] : [];
}

function signOf(node: SyntaxNode): string {
  return node.field('operator')?.text ?? '';
}

/** Leaves out bounds, sizes, arithmetic and the names of fields. */
function comparedParts(node: SyntaxNode, code: Code): SyntaxNode[] {
  const parts = node.namedChildren;
  if (INDEX_TYPE.test(node.type)) return [];
  if (node.type === 'pair') return parts.slice(1);
  const call = callOf(node);
  if (call) {
    const passesOn = COMPARING_CALL.test(call.name) || ENCODING_CALL.test(call.name);
    const callbacks = call.args.filter(({ type }) => FUNCTION_TYPES.includes(type));
    return [...node.fields('function'), ...(passesOn ? call.args : callbacks)];
  }
  const operator = operatorOf(node) || (node.type === 'binary_operator' ? signOf(node) : '');
  if (operator === '' || LOGIC.test(operator)) return parts;
  if (!EQUALITY.test(operator) || parts.some((part) => isDerived(part, code))) return [];
  const asksForField = operator.endsWith('in') && parts[0] !== undefined && isString(parts[0]);
  return asksForField && /^\w+$/.test(literalOf(parts[0] ?? node) ?? '') ? [] : parts;
}

/** A size or a remainder is the same for many inputs. */
function isDerived(operand: SyntaxNode, code: Code): boolean {
  const value = unwrapped(definitionOf(operand, code) ?? operand);
  return SIZE.test(compactText(value)) || /^[%&]$/.test(signOf(value));
}

/** The first thing that is compared and is no constant. */
function comparedIn(choosers: SyntaxNode[], code: Code): SyntaxNode | undefined {
  const operands = choosers
    .flatMap((chooser) => chooser.descendants())
    .flatMap((node) => {
      if (EQUALITY.test(operatorOf(node))) return node.namedChildren;
      const call = callOf(node);
      if (!call || !COMPARING_CALL.test(call.name)) return [];
      const isOfPackage = code.language === 'go' || !call.receiver;
      return isOfPackage ? call.args : [call.receiver ?? node, ...call.args];
    });
  return operands.find((operand) => !isConstant(operand, code)) ?? operands[0];
}

/** `known.set(key, answer)`, `known[key] = answer` or `text.replace(key, answer)`. */
function entryAt(node: SyntaxNode, code: Code): Branch | undefined {
  const call = callOf(node);
  const target = assignedValue(node) && node.field('left');
  const index = target && unwrapped(target);
  let cells: (SyntaxNode | undefined)[] = [];
  if (call && PAIRING_CALL.test(call.name)) cells = call.args.slice(0, 2);
  if (index && INDEX_TYPE.test(index.type)) {
    cells = [index.namedChildren.at(-1), assignedValue(node)];
  }

  const [key, answer] = cells;
  const literal = key && literalOf(key);
  // With a keyword, it sets an option or a header.
  if (!literal || !isSampleData(literal) || !answer || !isConstant(answer, code)) return undefined;
  const table = `entries of ${compactText(call?.receiver ?? index?.namedChildren[0])}`;
  return { node, form: 'row', keys: [literal], answer, table };
}

/** A `return` that stands in no branch. */
function resultAt(node: SyntaxNode): Branch | undefined {
  if (!RETURN_TYPES.includes(node.type)) return undefined;
  const owner = node.closest(...FUNCTION_TYPES, ...IF_TYPES, ...CASE_TYPES);
  if (!owner || !FUNCTION_TYPES.includes(owner.type)) return undefined;
  const table = `result at ${node.start}`;
  return { node, form: 'result', keys: [], answer: node.namedChildren[0], table };
}

function rowsOf(node: SyntaxNode, code: Code): Branch[] {
  if (!TABLE_TYPE.test(node.type)) return [];
  const rows = node.namedChildren.map(withoutElement);
  const isRow = ({ type }: SyntaxNode): boolean => ROW_TYPE.test(type) || TABLE_TYPE.test(type);
  const name = rows.length > 0 && rows.every(isRow) ? tableName(node) : undefined;
  if (name === undefined) return [];
  return rows.flatMap((row) => {
    const cells = row.namedChildren;
    const answer = cells.pop();
    const keys = cells.flatMap((cell) => keysOfCell(cell, code));
    if (!answer || keys.length === 0 || !isConstant(answer, code)) return [];
    return [{ node: row, form: 'row', keys, answer, table: `table ${name}` }];
  });
}

function withoutElement(node: SyntaxNode): SyntaxNode {
  return node.type === 'literal_element' ? (node.namedChildren[0] ?? node) : node;
}

function keysOfCell(cell: SyntaxNode, code: Code): string[] {
  return cell.type === 'property_identifier' ? [cell.text] : keysIn(cell, code, 0);
}

/** Undefined for data that is passed on or returned, and in which nothing is looked up. */
function tableName(node: SyntaxNode): string | undefined {
  const { parent } = node;
  if (!parent || TABLE_TYPE.test(parent.type) || ROW_TYPE.test(parent.type)) return undefined;
  if (parent.type.endsWith('statement') && boundName(parent) === undefined) return undefined;
  const isLookedUp = INDEX_TYPE.test(parent.type) || node.fieldName === 'object';
  if (isLookedUp) return `in ${functionName(node.closest(...FUNCTION_TYPES))}`;
  const call = callOf(parent);
  if ((call && !TABLE_MAKER.test(call.name)) || FUNCTION_TYPES.includes(parent.type)) {
    return undefined;
  }
  return boundName(parent) ?? tableName(parent);
}

function stubAt(node: SyntaxNode, code: Code): Branch | undefined {
  if (!FUNCTION_TYPES.includes(node.type)) return undefined;
  const parameters = node.field('parameters')?.namedChildren ?? node.fields('parameter');
  if (parameters.every(({ text }) => /\b(self|cls)$/.test(text))) return undefined;
  const body = statementsOf(node.field('body'));
  const [only, ...more] = body.filter(
    (each, index) => index === body.length - 1 || !isString(each),
  );
  const answer = only && more.length === 0 ? answerIn([only]) : undefined;
  if (!answer || assignedValue(only ?? answer) || !isConstant(answer, code)) return undefined;
  return { node, form: 'stub', keys: [], answer, table: `function ${functionName(node)}` };
}
