export { environmentOf } from './environment';
export { Gatherer } from './gatherer';
export { measureChanges } from './measure-changes';
export { observe } from './observe';
export type { RunContext } from './run-context';
export { storeText, textOf } from './texts';
export { withoutSecrets } from './secrets';
