// A function gives something else.
import type { SyntaxNode } from '../node';
import type { Language } from '../parse';
import { defaultOf } from '../statements/rust';
import { type Edit, isNumber, operationsOf, withoutParentheses } from './edit';

const BOOLEANS = new Map(
  Object.entries({ true: 'false', false: 'true', True: 'False', False: 'True' }),
);
const NOTHING = /^(null|undefined|void 0|nil|None|NotImplemented|Ok\(\(\)\)|\(\))$/;
/** These only describe an object to a programmer. */
const DESCRIBING = /^(__repr__|GoString)$/;
const GO_NUMBER = /^(u?int\d*|float\d+|byte|rune|time\.Duration)$/;
const GO_REFERENCE = /^(pointer|slice|map|function|interface|channel)_type$/;

export function replacedResult(node: SyntaxNode, language: Language): Edit[] {
  if (!node.isNamed || node.isComment || !isResult(node, language)) return [];
  const value = withoutParentheses(node);
  const definition = functionAround(node);
  if (NOTHING.test(value.text) || DESCRIBING.test(definition?.field('name')?.text ?? '')) return [];

  if (language === 'go' && isBesideError(node)) return [];
  const other = otherLiteral(value);
  if (other !== undefined) return [{ node: value, replacement: other }];
  // An operator takes a finer fault.
  if (operationsOf(value).some(({ operator }) => operator.type !== '+')) return [];
  if (language === 'go') return goZero(node, definition);
  if (language === 'rust') return rustDefault(node, definition);
  if (language === 'python') return [{ node, replacement: 'None' }];
  return [{ node, replacement: 'undefined' }];
}

function isResult(node: SyntaxNode, language: Language): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (language === 'go') {
    return parent.type === 'expression_list' && parent.parent?.type === 'return_statement';
  }
  if (/^return_(statement|expression)$/.test(parent.type)) return true;
  if (language === 'rust') return isTail(node) && !/block$|^(if|match)_expression$/.test(node.type);
  return node.fieldName === 'body' && isNamedArrow(parent) && node.type !== 'statement_block';
}

function isNamedArrow({ type, parent }: SyntaxNode): boolean {
  return type === 'arrow_function' && parent?.type !== 'arguments';
}

/** Its value is that of the Rust function around it. */
function isTail(node: SyntaxNode): boolean {
  const { parent, fieldName, type } = node;
  if (!parent) return false;
  if (parent.type === 'function_item') return fieldName === 'body';
  if (parent.type === 'block') {
    const isValue = !/_(declaration|item)$|^(return|loop|while|for)_/.test(type);
    const isLast = parent.namedChildren.at(-1) === node && node.children.at(-1)?.type !== ';';
    return isValue && isLast && isTail(parent);
  }
  if (parent.type === 'match_arm') return fieldName === 'value' && isTail(parent);
  if (parent.type === 'if_expression') return fieldName !== 'condition' && isTail(parent);
  if (parent.type === 'match_expression') return fieldName === 'body' && isTail(parent);
  return /^(match_block|else_clause|expression_statement)$/.test(parent.type) && isTail(parent);
}

function functionAround(node: SyntaxNode): SyntaxNode | undefined {
  return node.closest(
    'function_definition',
    'function_declaration',
    'method_declaration',
    'func_literal',
    'function_item',
    'closure_expression',
  );
}

function otherLiteral(value: SyntaxNode): string | undefined {
  const number = Number(value.text);
  if (!isNumber(value) || !Number.isFinite(number)) return BOOLEANS.get(value.text);
  const other = number === 0 ? '1' : '0';
  return value.text.includes('.') ? `${other}.0` : other;
}

/** No caller reads what Go returns with an error, or with `false` for "not found". */
function isBesideError(node: SyntaxNode): boolean {
  const last = node.parent?.namedChildren.at(-1);
  if (!last || last === node) return false;
  return last.text === 'false' || (goTypeOf(last)?.text === 'error' && last.text !== 'nil');
}

function goTypeOf(node: SyntaxNode): SyntaxNode | undefined {
  const result = functionAround(node)?.field('result');
  if (result?.type !== 'parameter_list') return result;
  const types = result.namedChildren.flatMap((parameter) => {
    const count = Math.max(1, parameter.fields('name').length);
    return Array.from({ length: count }, () => parameter.field('type'));
  });
  const values = node.parent?.namedChildren ?? [];
  return values.length === types.length ? types[values.indexOf(node)] : undefined;
}

function goZero(node: SyntaxNode, definition: SyntaxNode | undefined): Edit[] {
  const type = definition && goTypeOf(node);
  const zero = type && zeroOf(type);
  if (!type || zero === undefined || zero === node.text) return [];
  // The old value stays in the code, so that no name is left unused.
  const code = `func() ${type.text} { if false { return ${node.text} }; return ${zero} }()`;
  return [{ node, replacement: zero, code }];
}

function zeroOf({ type, text }: SyntaxNode): string | undefined {
  if (GO_REFERENCE.test(type) || text === 'error' || text === 'any') return 'nil';
  if (GO_NUMBER.test(text)) return '0';
  if (text === 'bool') return 'false';
  return text === 'string' ? '""' : undefined;
}

function rustDefault(node: SyntaxNode, definition: SyntaxNode | undefined): Edit[] {
  const type = definition?.field('return_type');
  const value = type && defaultOf(type);
  const isEmptyAlready = /^(Ok\()?([\w:]+::(new|default)\(\)|vec!\[\]|"")\)?$/.test(node.text);
  const neverReturns = /^(unreachable|panic|todo|unimplemented)!/.test(node.text);
  if (value === undefined || value === node.text || isEmptyAlready || neverReturns) return [];
  return [{ node, replacement: value, code: `if true { ${value} } else { ${node.text} }` }];
}
