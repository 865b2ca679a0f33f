import * as z from 'zod';
import { writeWhole } from '../edits';
import { ChangeSet } from './change-set';
import { checkReplacement } from './replacing';
import { defineTool } from './tool';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace one that you have read whole in an earlier reply.',
  input: z.object({ path: z.string().min(1), content: z.string() }),
  effect: 'write',
  timing: 'ordered',
  async run({ path, content }, context) {
    const changes = new ChangeSet(context);
    const file = await changes.open(path);
    await checkReplacement(context, file);
    await changes.write(file, writeWhole(file, content));
    return changes.apply();
  },
});
