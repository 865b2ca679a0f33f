export { changedFiles, netSteps } from './changed-files';
export { applyEvent, initialState, reduce } from './reduce';
export { costOf, spentSinceResume } from './totals';
