export type { SyntaxNode } from './node';
export {
  type Language,
  languageOf,
  type ParsedSource,
  type ParseResult,
  parseSource,
} from './parse';
export { stringValue, tokensOf } from './tokens';
