// A statement is forgotten.
import type { SyntaxNode } from '../node';
import type { Language } from '../parse';
import { type Edit, operationsOf } from './edit';
import { isCall, isUpkeep } from './left-out';

const WHOLE_STATEMENT = /^(throw|raise|delete|assignment|inc|dec)_statement$/;
const EFFECT =
  /^((augmented_)?assignment(_expression)?|compound_assignment_expr|update_expression|yield(_expression)?)$/;
const WRAPPER = /^(await(_expression)?|try_expression)$/;

export function omittedStatement(node: SyntaxNode, language: Language): Edit[] {
  if (!canBeOmitted(node, language)) return [];
  // Go and Rust still compile it, so that no name is left unused.
  const isCompiled = language === 'go' || language === 'rust';
  const nothing = language === 'python' ? 'pass' : '{}';
  return [{ node, replacement: '', code: isCompiled ? `if false { ${node.text} }` : nothing }];
}

function canBeOmitted(node: SyntaxNode, language: Language): boolean {
  const { parent, type } = node;
  // Without the statements that set a module up, it would only fail to load.
  if (!parent || /^(program|module)$/.test(parent.type)) return false;
  if (language === 'go' && parent.type !== 'statement_list') return false;
  if (language === 'rust' && node.children.at(-1)?.type !== ';') return false;
  if (WHOLE_STATEMENT.test(type)) return !takesOtherFault(node) && !/^_\s*=/.test(node.text);
  const [expression] = node.namedChildren;
  return type === 'expression_statement' && expression !== undefined && hasEffect(expression);
}

function hasEffect(expression: SyntaxNode): boolean {
  const [inner] = expression.namedChildren;
  if (WRAPPER.test(expression.type)) return inner !== undefined && hasEffect(inner);
  if (isCall(expression)) return !isUpkeep(expression) && inner?.type !== 'super';
  if (!EFFECT.test(expression.type) || takesOtherFault(expression)) return false;
  if (expression.type === 'assignment') return replacesValue(expression);
  return !clearsReference(expression);
}

function takesOtherFault(node: SyntaxNode): boolean {
  return operationsOf(node).some(
    ({ operator, right }) => /^[-+]=$/.test(operator.type) && !/["'`]/.test(right.text),
  );
}

/** In Python, the first assignment to a name declares it. */
function replacesValue(assignment: SyntaxNode): boolean {
  const target = assignment.field('left');
  if (!target || !assignment.field('right') || clearsReference(assignment)) return false;
  if (target.type === 'attribute' || target.type === 'subscript') return true;
  const names = assignment.closest('function_definition')?.descendants('identifier') ?? [];
  return names
    .filter(({ fieldName }) => fieldName !== 'attribute')
    .some(({ text, start }) => text === target.text && start < assignment.start);
}

/** An object whose field is set to nothing mostly acts like one that lacks the field. */
function clearsReference(assignment: SyntaxNode): boolean {
  const definition = assignment.closest('method_definition', 'function_definition');
  const isConstructor = /^(constructor|__init__)$/.test(definition?.field('name')?.text ?? '');
  const value = assignment.field('right')?.text ?? '';
  return isConstructor && /^(null|undefined|None|false)$/.test(value);
}
