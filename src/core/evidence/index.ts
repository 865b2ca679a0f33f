export { environmentOf } from './environment';
export { explain } from '../strength/explain';
export { removeUnneeded } from '../strength/remove-unneeded';
export { Gatherer } from './gatherer';
export { measureChanges } from './leftovers';
export { observe } from './observe';
export type { RunContext } from './run-context';
export { storeText, textOf } from './texts';
export { withoutSecrets } from './secrets';
