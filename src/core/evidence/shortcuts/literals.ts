// The values that code spells out, and how much each says about where it came from.
import { callOf, isString, stringValue, type SyntaxNode } from '../../syntax';
import { type Code, definitionOf, FUNCTION_TYPES } from './code';

const NUMBER_TYPE = /^(number|integer|float|(int|integer|float)_literal)$/;
const NUMBER_DECORATION = /_|n$|[iu](\d+|size)$|(?<!^0x.*)f(32|64)$/g;
const CHARACTER_TYPES = ['char_literal', 'rune_literal'];
const PATTERN_ANCHORS = /^\^|\$$|\\(?=\W)/g;
const PLAIN_PATTERN = /^\^?([\w ,@-]|\\\W)+\$?$/;
const NAME_TYPES = ['identifier', 'shorthand_property_identifier', 'self', 'this'];
const NAMES_NO_VALUE = ['function', 'constructor', 'macro', 'attribute', 'name', 'path', 'type'];
/** Through how many variables a value is followed. */
export const MAX_HOPS = 3;

/** Words of languages, platforms and formats, which real fixes compare with all the time. */
const COMMONPLACE = new Set(
  (
    'string number object function boolean undefined symbol bigint null none nil nan infinity ' +
    'true false yes no on off auto default all any array integer int float bool str bytes ' +
    'utf8 utf-8 ascii latin1 base64 hex __proto__ constructor prototype length then ' +
    'get head post put patch delete options http https http: https: localhost ' +
    'win32 windows darwin linux stdin stdout stderr production development'
  ).split(' '),
);
const ERROR_CODE = /^(E[A-Z]{3,}|ERR_\w+|SIG[A-Z]+)$/;
/** Where ranges of digits, angles, times and dates end. */
const BOUNDS = new Set([12, 23, 24, 31, 59, 60, 90, 180, 360, 365, 366, 3600, 86400]);
/** A word of some vocabulary: a name, an option, a tag, an ending or a media type. */
const KEYWORD = /^[-@$:.#<[/]{0,2}[a-z_][\w-]*([/:][\w.+-]*)?[\]>:=]?$/i;

/** A string without its quotes, or a number in decimal and without its sign. */
export function literalOf(node: SyntaxNode): string | undefined {
  if (isString(node)) return stringValue(node)?.replace(/\\(?=['"])/g, '');
  if (CHARACTER_TYPES.includes(node.type)) return node.text.slice(1, -1);
  if (node.type === 'regex_pattern' && PLAIN_PATTERN.test(node.text)) {
    return node.text.replace(PATTERN_ANCHORS, '');
  }
  if (!node.isNamed || !NUMBER_TYPE.test(node.type)) return undefined;
  return String(Number(node.text.replace(NUMBER_DECORATION, '')));
}

/** The literals in an expression and in the constants that it names. Keys are no values. */
export function literalsIn(node: SyntaxNode, code: Code, hops = 0): string[] {
  const literal = literalOf(node);
  if (literal !== undefined) return [literal];
  const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
  if (definition && !FUNCTION_TYPES.includes(definition.type)) {
    return literalsIn(definition, code, hops + 1);
  }
  const parts = node.namedChildren.filter((part) => part.fieldName !== 'key' || !isString(part));
  return parts.flatMap((part) => literalsIn(part, code, hops));
}

/** Whether it is the same for any input. `Some(3)` and `new Date('2020')` are. */
export function isConstant(node: SyntaxNode, code: Code, hops = 0): boolean {
  if (literalOf(node) !== undefined) return true;
  if (FUNCTION_TYPES.includes(node.type)) return false;
  if (!NAME_TYPES.includes(node.type)) {
    const isEmptyCall = callOf(node)?.args.length === 0 && !callOf(node)?.receiver;
    return !isEmptyCall && node.namedChildren.every((part) => isConstant(part, code, hops));
  }
  if (NAMES_NO_VALUE.includes(node.fieldName ?? '')) return true;
  const definition = hops < MAX_HOPS ? definitionOf(node, code) : undefined;
  return definition ? isConstant(definition, code, hops + 1) : /^[A-Z]/.test(node.text);
}

/** From 0, for what any code may hold, to 3, for what two authors would not both choose. */
export function rarityOf(literal: string): number {
  if (isNumber(literal)) return rarityOfNumber(Number(literal));
  const characters = literal.replace(/\\(x..|u....|.)/g, ' ');
  if (!/[\p{L}\d]/u.test(characters)) return 0;
  if (COMMONPLACE.has(literal.toLowerCase()) || ERROR_CODE.test(literal)) return 0;
  return Math.min(characters.length, 3);
}

function rarityOfNumber(value: number): number {
  if (value === 0 || value === 1) return 0;
  const isRound = (each: number): boolean =>
    Number.isInteger(Math.log10(each)) || Number.isInteger(Math.log2(each));
  if (value > 2 && value < 10) return 2;
  return BOUNDS.has(value) || isRound(value) || (value > 100 && isRound(value + 1)) ? 1 : 3;
}

export function isNumber(literal: string): boolean {
  return literal.trim() !== '' && Number.isFinite(Number(literal));
}

/** Whether it reads like made-up data, such as `b.log` or `hello world`, and not like a keyword. */
export function isSampleData(literal: string): boolean {
  return !KEYWORD.test(literal.trim());
}
