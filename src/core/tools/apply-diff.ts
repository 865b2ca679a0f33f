import * as z from 'zod';
import { applyDiff, type EditedFile } from '../edits';
import { ChangeSet } from './change-set';
import { defineTool } from './tool';

export const applyDiffTool = defineTool({
  name: 'apply_diff',
  description:
    'Apply a unified diff, SEARCH/REPLACE blocks or a "*** Begin Patch" patch, to all its files or none. path names the file of a one-file diff.',
  input: z.object({ diff: z.string().min(1), path: z.string().optional() }),
  effect: 'write',
  timing: 'ordered',
  async run({ diff, path }, context) {
    const changes = new ChangeSet(context);
    const encodings = new Map<string, string | undefined>();
    const edited = await applyDiff(diff, {
      path: path || undefined,
      async read(name) {
        const file = await changes.open(name);
        encodings.set(name, file.encoding);
        return file.bytes;
      },
      encodingOf: (name) => encodings.get(name),
    });
    for (const file of edited) await plan(changes, file);
    return changes.apply();
  },
});

async function plan(changes: ChangeSet, { path, bytes, movedFrom }: EditedFile): Promise<void> {
  if (bytes === null) {
    await changes.remove(path);
    return;
  }
  const file = await changes.open(path);
  // A moved file keeps its mode.
  const source = movedFrom === undefined ? file : await changes.open(movedFrom);
  await changes.write(file, bytes, source.version?.mode);
}
