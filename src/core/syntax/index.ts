export { type Call, callOf, compactText, memberOf, unwrapped } from './calls';
export type { SyntaxNode } from './node';
export {
  type Language,
  languageOf,
  type ParsedSource,
  type ParseResult,
  parseSource,
} from './parse';
export { isString, stringValue, tokensOf } from './tokens';
