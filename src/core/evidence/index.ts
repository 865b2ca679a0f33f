export { environmentOf } from './environment';
export { Gatherer } from './gatherer';
export { measureChanges, type MeasuringStart, startMeasuring } from './measure-changes';
export { observe } from './observe';
export type { RunContext } from './run-context';
export { storeText, textOf } from './texts';
export { chooseSandbox } from './sandbox/choose';
export { executorFor } from './sandbox/executor';
export { keepSecret, secretsOf, withoutSecrets } from './secrets';
