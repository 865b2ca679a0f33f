// Questions about the change since the base.
import type { ComparedChange, Comparison } from '../domain/evidence';

export function pathsOf(changes: readonly ComparedChange[]): string[] {
  return changes.map(({ path }) => path);
}

export function isAdded({ before }: ComparedChange): boolean {
  return before === null;
}

export function isDeleted({ after }: ComparedChange): boolean {
  return after === null;
}

export function changesSource({ changes }: Comparison): boolean {
  return changes.some(({ inSource }) => inSource);
}

/** Tests, and their snapshots, helpers, fixtures and configuration. */
export function testSideChanges({ changes }: Comparison): ComparedChange[] {
  return changes.filter(({ inTests }) => inTests);
}

/** The changed snapshot files that may belong to a test file: those named after it, or else all. */
export function snapshotFilesOf(testFile: string, { changes }: Comparison): ComparedChange[] {
  const snapshots = changes.filter(({ role }) => role === 'snapshot');
  const fileName = testFile.slice(testFile.lastIndexOf('/') + 1);
  const stem = fileName.replace(/\.[^.]*$/, '');
  const named = snapshots.filter(({ path }) => path.includes(stem));
  return named.length > 0 ? named : snapshots;
}

/** For a finding's identity: this file, with its present contents. */
export function identityOf({ path, after }: ComparedChange): unknown {
  return [path, after?.hash];
}
