export type { NextStep, Operation, PanelActions } from './actions';
export { Panel } from './panel';
