import * as z from 'zod';
import { applyDiff } from '../edits';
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
    const edited = await applyDiff(diff, {
      path: path || undefined,
      read: async (name) => (await changes.open(name)).bytes,
    });
    for (const { path: name, bytes, movedFrom } of edited) {
      if (bytes === null) await changes.remove(name);
      else
        await changes.write(
          await changes.open(name),
          bytes,
          movedFrom === undefined ? undefined : (await changes.open(movedFrom)).version?.mode,
        );
    }
    return changes.apply();
  },
});
