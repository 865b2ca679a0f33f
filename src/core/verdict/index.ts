export { applyEarlierDecisions, waiveById } from './decisions';
export { reachVerdict } from './verdict';
export { verify } from './verify';
