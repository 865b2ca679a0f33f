export { applyDiff, type DiffOptions, type EditedFile } from './apply-diff';
export {
  decodeText,
  describeCharacter,
  encodeLike,
  encodingOf,
  hasUndecodedBytes,
  readable,
} from './encoding';
export { checkEncoding, isLegacyEncoding } from './encoding-names';
export { differences, hunksBetween, revertHunks } from './hunks';
export { numberedLine } from './line-numbers';
export { bareLines } from './lines';
export { firstDifference, lookOf } from './look-alikes';
export { replaceText, type Replacement } from './replace-text';
export type { FileToEdit } from './text-file';
export { unifiedPatch } from './unified-patch';
export { writeWhole } from './write-whole';
