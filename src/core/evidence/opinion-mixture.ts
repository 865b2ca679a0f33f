import { opinionOf } from '../checks';
import type { FileVersion, SnapshotId } from '../domain/files';
import { blend } from '../project';
import type { RunContext } from './run-context';
import { storeText, textOf } from './texts';

/**
 * The present source under the base's tests and the second opinion's. The change's own tests stay
 * out: they could clash with its names, or set up what it runs in.
 */
export async function withOpinionsTests(
  { log, workspace }: RunContext,
  makeOriginals: () => Promise<SnapshotId>,
): Promise<SnapshotId | undefined> {
  const opinion = opinionOf(log.state);
  if (!opinion) return undefined;
  const originals = await makeOriginals();
  const files = new Map<string, FileVersion | null>();
  for (const { path, after, role } of opinion.files) {
    if (role !== 'mixed') {
      files.set(path, after);
      continue;
    }
    const present = await workspace.versionAt(originals, path);
    const text = await blend(path, {
      sourceFrom: (await textOf(workspace, present)) ?? null,
      testsFrom: (await textOf(workspace, after)) ?? null,
    });
    if (text !== null) files.set(path, await storeText(workspace, text, present ?? after));
  }
  return workspace.derive(originals, files);
}
