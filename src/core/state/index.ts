export { changedFiles, judgedChanges, netSteps } from './changed-files';
export { threadOf, withOutputCleared } from './conversation';
export { editCount, originOf } from './follow-ups';
export { entriesSince, hasUnknownChange } from './history';
export {
  approvedCommandsIn,
  leftTurns,
  momentAfter,
  presentTimeline,
  presentTurns,
  reachableMoments,
  turnsLeftBy,
  turnStoodAfter,
  wasVerifiedUndone,
} from './moments';
export { isPlanning, pendingPlan } from './planning';
export { applyEvent, initialState, reduce } from './reduce';
export { costOf, spentSinceResume, weightOf } from './totals';
