import { isAscii, isUtf8 } from 'node:buffer';
import type { Hunk } from '../domain/files';
import { encodingOf } from './encoding';
import { applyHunks, hunksBetween } from './hunks';

/**
 * Three-way, by line. As in git, changes that overlap or touch are a conflict (undefined), unless
 * they are the same.
 */
export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const hunks = [...hunksBetween(base, ours), ...hunksBetween(base, theirs)];
  hunks.sort((a, b) => a.oldStart - b.oldStart);
  const merged: Hunk[] = [];
  for (const hunk of hunks) {
    const last = merged.at(-1);
    const isApart = !last || last.oldStart + last.oldLines.length < hunk.oldStart;
    if (isApart) merged.push(hunk);
    else if (!isSameChange(last, hunk)) return undefined;
  }
  return applyHunks(base, merged);
}

/** Binary files, and versions in different encodings, merge only when one side is unchanged. */
export function mergeBytes(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  if (theirs.equals(base)) return ours;
  const kind = sharedKind([base, ours, theirs]);
  if (kind === undefined) return undefined;

  // Merging undecoded code units keeps every byte, whatever the encoding is.
  const units = isWide(kind) ? 'utf16le' : 'latin1';
  const swapIfBigEndian = (bytes: Buffer): Buffer =>
    kind === 'UTF-16BE' ? Buffer.from(bytes).swap16() : bytes;
  const unitsOf = (bytes: Buffer): string => swapIfBigEndian(bytes).toString(units);
  const merged = mergeText(unitsOf(base), unitsOf(ours), unitsOf(theirs));
  if (merged === undefined) return undefined;
  return swapIfBigEndian(Buffer.from(merged, units));
}

/** Undefined if a merge would mix encodings. ASCII goes with any but UTF-16. */
function sharedKind(versions: Buffer[]): string | undefined {
  const kinds = new Set(versions.map(kindOf));
  const hasAscii = kinds.delete('ASCII');
  const [kind = 'ASCII', other] = kinds;
  if (other !== undefined || kind === 'binary') return undefined;
  return hasAscii && isWide(kind) ? undefined : kind;
}

function kindOf(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  if (!encoding) return 'binary';
  if (isAscii(bytes)) return 'ASCII';
  return encoding.bom.length > 0 || isUtf8(bytes) ? encoding.name : 'other';
}

function isWide(kind: string): boolean {
  return kind.startsWith('UTF-16');
}

function isSameChange(a: Hunk, b: Hunk): boolean {
  return (
    a.oldStart === b.oldStart &&
    a.oldLines.length === b.oldLines.length &&
    a.newLines.join('') === b.newLines.join('')
  );
}
