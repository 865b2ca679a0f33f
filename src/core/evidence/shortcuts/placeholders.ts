// Finds functions that say themselves that their work is not done.
import type { SyntaxNode } from '../../syntax';
import { isString } from '../../syntax';
import { type Code, FUNCTION_TYPES, functionName, type Sighting, statementsOf } from './code';
import { isConstant } from './literals';

const FAILS = /^(throw|raise)\s|^(panic|unimplemented)!?\(/;
const FOR_WANT_OF_CODE = /not[ _]?(yet[ _])?implemented|unimplemented|\btodo\b/i;
const PUTS_OFF = /\b(TODO|FIXME)\b|not (yet )?implemented|implement (this|me|later)/i;
const DOES_NOTHING = /^(pass_statement|ellipsis)$/;
const FOR_SOME_PLATFORMS = /^\/\/go:build |#!?\[cfg\((?!test\))/m;
const TOP_LEVEL = /^(program|module|source_file)$/;
const DECLARATION =
  /^(export_statement|lexical_declaration|variable_decl\w+|assignment_expression|expression_statement)$/;

export function placeholdersIn(code: Code): Sighting[] {
  return code.nodes
    .filter((node) => FUNCTION_TYPES.includes(node.type) && isPlaceholder(node, code))
    .map((node) => ({ node, subject: functionName(node) }))
    .filter(({ subject }) => subject !== '');
}

function isPlaceholder(definition: SyntaxNode, code: Code): boolean {
  const [only, ...more] = statementsOf(definition.field('body')).filter((each) => !isString(each));
  if (more.length > 0) return false;
  if (only?.text.startsWith('todo!(')) return true;
  if (!isFreeStanding(definition) || FOR_SOME_PLATFORMS.test(code.root.text)) return false;
  if (only && FAILS.test(only.text)) return FOR_WANT_OF_CODE.test(only.text);

  const isPutOff = definition
    .descendants()
    .some((node) => node.isComment && PUTS_OFF.test(node.text));
  return isPutOff && (!only || givesFixedAnswer(only, code));
}

/** A method may be abstract, or unsupported by its type. So may a decorated or nested function. */
function isFreeStanding({ type, parent }: SyntaxNode): boolean {
  if (type.startsWith('method') || !parent) return false;
  return TOP_LEVEL.test(parent.type) || (DECLARATION.test(parent.type) && isFreeStanding(parent));
}

function givesFixedAnswer(statement: SyntaxNode, code: Code): boolean {
  if (DOES_NOTHING.test(statement.type)) return true;
  const callsOut = statement.descendants('call', 'call_expression', 'macro_invocation').length > 0;
  return !callsOut && isConstant(statement, code);
}
