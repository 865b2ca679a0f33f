export { judge, type Judgement, judgementOf, kindOf } from './judge';
export type { ChangeKind } from './kind';
export { DEFAULT_KIND, kindNamed, KINDS } from './kinds';
