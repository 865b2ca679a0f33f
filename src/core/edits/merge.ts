import { isAscii } from 'node:buffer';
import type { Hunk } from '../domain/files';
import { encodingOf } from './encoding';
import { applyHunks, hunksBetween } from './hunks';

/** Three-way, by line. As in git, changes that overlap or touch are a conflict (undefined) unless they are the same. */
export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const merged: Hunk[] = [];
  for (const hunk of [...hunksBetween(base, ours), ...hunksBetween(base, theirs)].sort(
    (a, b) => a.oldStart - b.oldStart,
  )) {
    const last = merged.at(-1);
    if (!last || last.oldStart + last.oldLines.length < hunk.oldStart) merged.push(hunk);
    else if (!isSameChange(last, hunk)) return undefined;
  }
  return applyHunks(base, merged);
}

/** Binary files, and versions in different encodings, merge only when one side is unchanged. */
export function mergeBytes(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  if (theirs.equals(base)) return ours;
  const kinds = new Set([base, ours, theirs].map(kindOf));
  kinds.delete('ASCII');
  if (kinds.has('binary') || kinds.size > 1) return undefined;
  const [kind] = kinds;
  const isWide = kind === 'UTF-16LE' || kind === 'UTF-16BE';
  if (isWide && [base, ours, theirs].some((bytes) => isAscii(bytes))) return undefined;
  // Merging undecoded code units keeps every byte, whatever the encoding is.
  const units = isWide ? 'utf16le' : 'latin1';
  const ordered = (bytes: Buffer): Buffer =>
    kind === 'UTF-16BE' ? Buffer.from(bytes).swap16() : bytes;
  const merged = mergeText(
    ordered(base).toString(units),
    ordered(ours).toString(units),
    ordered(theirs).toString(units),
  );
  return merged === undefined ? undefined : ordered(Buffer.from(merged, units));
}

function kindOf(bytes: Buffer): string {
  const name = encodingOf(bytes)?.codec.name;
  if (name === undefined) return 'binary';
  if (isAscii(bytes)) return 'ASCII';
  return name.startsWith('UTF') ? name : 'legacy';
}

function isSameChange(a: Hunk, b: Hunk): boolean {
  return (
    a.oldStart === b.oldStart &&
    a.oldLines.length === b.oldLines.length &&
    a.newLines.join('') === b.newLines.join('')
  );
}
