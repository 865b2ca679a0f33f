export { environmentOf } from './environment';
export { explain } from './explain/explain';
export { removeUnneeded } from './explain/remove-unneeded';
export { Gatherer } from './gatherer';
export { measureChanges } from './leftovers';
export { observe } from './observe';
export type { Run } from './run';
export { storeText, textOf } from './texts';
export { withoutSecrets } from './secrets';
