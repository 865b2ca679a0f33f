// A golden file is a snapshot that a test compares by itself, so no runner calls its failure one.
import { posix } from 'node:path';
import type { ComparedChange } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { TestEdits } from '../domain/test-edits';
import { isTestPath } from '../project';
import { languageOf } from '../syntax';
import { findFileReaders, isGoldenFile } from '../syntax/golden-readers';
import type { Workspace } from '../workspace';
import { textOf } from './texts';

/** Jest and its kin read these, and say so when a test fails by one. */
const RUNNERS_OWN = /\.(snap|snapshot|ambr)$/;
const DATA_FOLDER = /(^|\/)(test[-_]?data|(__)?fixtures(__)?|goldens?|snapshots|expected)(\/.*)?$/;

/** Looks in the changed test files, and in those beside the folder of each golden file. */
export async function findGoldenReaders(
  changes: ComparedChange[],
  workspace: Workspace,
  snapshot: SnapshotId,
): Promise<TestEdits['goldenReaders']> {
  const written = changes.filter(({ inTests, after }) => inTests && after !== null);
  const paths = written.map(({ path }) => path);
  const goldenFiles = paths.filter((path) => isGoldenFile(path) && !RUNNERS_OWN.test(path));
  if (goldenFiles.length === 0) return [];

  const owners = new Set(
    goldenFiles.map((path) => posix.dirname(path).replace(DATA_FOLDER, '') || '.'),
  );
  const neighbours = (await workspace.listFiles()).filter(
    (path) => owners.has(posix.dirname(path)) && (isTestPath(path) || languageOf(path) === 'rust'),
  );
  const readers: TestEdits['goldenReaders'] = [];
  for (const path of new Set([...paths, ...neighbours].filter(languageOf))) {
    const text = await textOf(workspace, await workspace.versionAt(snapshot, path));
    if (text) readers.push(...(await findFileReaders(path, text, goldenFiles)));
  }
  return readers;
}
