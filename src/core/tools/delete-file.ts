import * as z from 'zod';
import { ChangeSet } from './change-set';
import { notFound } from './nearest-paths';
import { defineTool } from './tool';

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete one file.',
  input: z.object({ path: z.string().min(1) }),
  effect: 'write',
  timing: 'ordered',
  async run({ path }, context) {
    const changes = new ChangeSet(context);
    if (!(await changes.remove(path))) throw await notFound(context.run.workspace, path);
    return changes.apply();
  },
});
