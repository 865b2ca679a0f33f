export type { ErrorButton, NewTask, Operation, PanelActions } from './actions';
export { Panel } from './panel';
