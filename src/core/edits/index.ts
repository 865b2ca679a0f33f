export { applyDiff, type DiffOptions, type EditedFile } from './apply-diff';
export { decodeText, encodeLike } from './encoding';
export { hunksBetween, revertHunks } from './hunks';
export { mergeBytes, mergeText } from './merge';
export { replaceText, type Replacement } from './replace-text';
export { unifiedPatch } from './unified-patch';
export { writeWhole } from './write-whole';
