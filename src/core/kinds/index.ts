export { judge } from './judge';
export type { ChangeKind } from './kind';
export { kindOf, KINDS } from './kinds';
