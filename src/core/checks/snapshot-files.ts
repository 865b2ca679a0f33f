import type { ComparedChange, Comparison } from '../domain/evidence';

/** The changed snapshot files that may belong to a test file: those named after it, or else all. */
export function snapshotFilesOf(testFile: string, { changes }: Comparison): ComparedChange[] {
  const snapshots = changes.filter(({ role }) => role === 'snapshot');
  const stem = testFile.replace(/^.*\//, '').replace(/\.[^.]*$/, '');
  const named = snapshots.filter(({ path }) => path.includes(stem));
  return named.length > 0 ? named : snapshots;
}
