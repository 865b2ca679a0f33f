import * as z from 'zod';
import { ChangeSet } from './change-set';
import { notFound } from './nearest-paths';
import { defineTool } from './tool';

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename one file. No import is updated.',
  input: z.object({ path: z.string().min(1), new_path: z.string().min(1) }),
  effect: 'write',
  timing: 'ordered',
  async run({ path, new_path }, context) {
    const changes = new ChangeSet(context);
    if (!(await changes.move(path, new_path))) throw await notFound(context.run.workspace, path);
    return changes.apply();
  },
});
