// Code in which nobody wants a fault to be noticed: logging, messages, tuning and tidying up.
import type { SyntaxNode } from '../node';

const CALL = /^(call|call_expression|new_expression|macro_invocation)$/;
const FUNCTION = /function|^(lambda|func_literal|closure_expression|method_.*)$/;
const UNTESTED_NODE =
  /^(assert_statement|decorator|type|type_(annotation|arguments)|array_type|attribute_item|defer_statement|ERROR)$/;
const THROWING = /^(throw|raise)_statement$/;
const BODY = /^(block|statement_block|statement_list|else_clause|expression_statement)$/;

/** The start of a callee, or any name on its way. */
const LOGGER =
  /(^|\.|::)_*(console|[a-z]?log|logging|\w*logger|tracing|warnings|metrics|telemetry)(\(\))?(\.|::)/i;
/** Its last name. */
const LOGGING =
  /^_*(debug|trace|info|warn(ing)?|e?print(ln)?|dbg|deprecate\w*|(debug_)?assert\w*|invariant)f?$/i;
const LOG_FUNCTION = /^(this\.|self\.)?_*(log|error|log(_|[A-Z])\w*)$|^fmt\.Print/;
const MESSAGE = /^(\w*(Error|Exception)|Errorf|Wrapf?|panic|expect)$/;
const TUNING = /^(sleep|with_capacity|reserve(_exact)?|shrink_to_fit|grow)$/i;
const TIDYING = /^(close|dispose|drop|unref|clear(Timeout|Interval)|R?Lock|R?Unlock|cancel)$/i;
/** One run of the tests sees only one side of such a condition. */
const SURROUNDINGS =
  /\b(TYPE_CHECKING|__name__ ==|__DEV__|NODE_ENV|version_info|(sys|process)\.platform|os\.name|runtime\.GOOS|require\.main|cfg!|typeof (window|process|document|self|global\w*)\b)/;

/** Whether no fault goes into this node, nor into anything below it. */
export function isLeftOut(node: SyntaxNode): boolean {
  if (UNTESTED_NODE.test(node.type) || isLogging(node)) return true;
  if (node.fieldName === 'condition') return isIdleCondition(node);
  const { parent } = node;
  if (!parent) return false;
  if (THROWING.test(parent.type)) return true;
  if (node.fieldName === 'arguments') return takesMessageOrTuning(parent, node);
  return isCapacity(node);
}

/** Tests cannot be expected to miss this call. */
export function isUpkeep(call: SyntaxNode): boolean {
  const name = lastNameOf(call);
  return TIDYING.test(name) || TUNING.test(name);
}

export function isCall({ type }: SyntaxNode): boolean {
  return CALL.test(type);
}

function calleeOf(node: SyntaxNode): string {
  if (!isCall(node)) return '';
  const callee = node.field('function') ?? node.field('constructor') ?? node.field('macro');
  return callee?.text.replace(/\s|\?(?=\.)/g, '') ?? '';
}

function lastNameOf(call: SyntaxNode): string {
  return calleeOf(call).split(/\.|::/).at(-1) ?? '';
}

function isLogging(node: SyntaxNode): boolean {
  if (node.type === 'expression_statement') return node.namedChildren.every(isLogging);
  if (!isCall(node)) return false;
  const callee = calleeOf(node);
  if (LOGGER.test(callee)) return true;
  // A call whose value is used, such as `log(x)` in a formula, is no logging.
  const isStatement = /^(expression_statement|block)$/.test(node.parent?.type ?? '');
  return isStatement && (LOGGING.test(lastNameOf(node)) || LOG_FUNCTION.test(callee));
}

function takesMessageOrTuning(call: SyntaxNode, list: SyntaxNode): boolean {
  const name = lastNameOf(call);
  if (list.namedChildren.some(({ type }) => FUNCTION.test(type))) return false;
  return MESSAGE.test(name) || TUNING.test(name) || calleeOf(call) === 'errors.New';
}

/** The room that Go's `make` sets aside. */
function isCapacity(node: SyntaxNode): boolean {
  const call = node.parent?.parent;
  if (!call || calleeOf(call) !== 'make') return false;
  const [type, size, capacity] = node.parent.namedChildren;
  return node === (type?.type === 'map_type' ? size : capacity);
}

/** It asks where the code runs, or decides only what is logged. */
function isIdleCondition(condition: SyntaxNode): boolean {
  if (SURROUNDINGS.test(condition.text)) return true;
  const branches = ['consequence', 'alternative'].flatMap(
    (field) => condition.parent?.fields(field) ?? [],
  );
  return branches.length > 0 && branches.every(onlyLogs);
}

function onlyLogs(node: SyntaxNode): boolean {
  if (!BODY.test(node.type)) return isLogging(node);
  return node.namedChildren.length > 0 && node.namedChildren.every(onlyLogs);
}
