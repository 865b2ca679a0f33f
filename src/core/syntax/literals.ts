import type { SyntaxNode } from './node';
import { parseSource } from './parse';
import { stringValue, tokensOf } from './tokens';

export interface Literal {
  /** A number as it is written, or a string without its quotes. */
  value: string;
  line: number;
  /** It helps to choose a branch: it stands in a condition, a comparison or a `case`. */
  isInCondition: boolean;
}

const NUMBER_TYPE = /^(number|integer|float|(int|float|\w*integer|\w*floating_point)_literal)$/;
const CONDITION_TYPE = /^(comparison_operator|case_pattern|match_pattern|switch_label|if_clause)$/;
const CASE_TYPE = /^(switch_case|expression_case)$/;
const ENDS_EXPRESSION = /(statement|block|declaration|statement_list)$/;
const EQUALITY = /^[=!]==?$/;

/** None for a file that cannot be parsed. */
export async function literalsIn(path: string, text: string): Promise<Literal[]> {
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') return [];
  return tokensOf(parsed.root).flatMap((token) => {
    const value = token.isNamed && NUMBER_TYPE.test(token.type) ? token.text : stringValue(token);
    if (value === undefined) return [];
    return [{ value, line: token.startLine, isInCondition: isInCondition(token) }];
  });
}

function isInCondition(node: SyntaxNode): boolean {
  const { parent, type, fieldName } = node;
  if (!parent || ENDS_EXPRESSION.test(type)) return false;
  if (fieldName === 'condition' || CONDITION_TYPE.test(type)) return true;
  if (fieldName === 'value' && CASE_TYPE.test(parent.type)) return true;
  // Python's `a if condition else b` names none of its parts.
  if (parent.type === 'conditional_expression' && parent.namedChildren[1] === node) return true;
  return EQUALITY.test(node.field('operator')?.text ?? '') || isInCondition(parent);
}
