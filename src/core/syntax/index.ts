export { type Call, callOf, compactText, memberOf, unwrapped } from './calls';
export { findMistake, type SyntaxMistake } from './mistakes';
export type { SyntaxNode } from './node';
export {
  isAccepted,
  type Language,
  languageOf,
  type ParsedSource,
  type ParseResult,
  parseSource,
} from './parse';
export { isString, stringValue, tokensOf } from './tokens';
