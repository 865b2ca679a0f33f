export { applyEarlierDecisions, forgetWaiver, waiveById } from './decisions';
export { reachVerdict } from './verdict';
export { verify } from './verify';
