export { addOpinionTests, opinionPatches } from './add-tests';
export { keep } from './keep';
export { hunksInBuffer, listFiles } from './listing';
export { patchesOfRun } from './patches';
export { redo } from './redo';
export { hasPendingHunks } from './replay';
export { settleRestore } from './restore';
export { previewUndo, undo } from './undo';
export { wholePatch } from './whole-patch';
