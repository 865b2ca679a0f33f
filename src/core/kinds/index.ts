export { judge } from './judge';
export type { ChangeKind } from './kind';
export { DEFAULT_KIND, kindOf, KINDS } from './kinds';
