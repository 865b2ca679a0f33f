import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { writeWhole } from '../edits';
import { ChangeSet } from './change-set';
import { defineTool } from './tool';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace the whole of one that you have read.',
  input: z.object({ path: z.string().min(1), content: z.string() }),
  effect: 'write',
  timing: 'ordered',
  async run({ path, content }, context) {
    const changes = new ChangeSet(context);
    const file = await changes.open(path);
    const seen = context.run.log.state.seen.get(file.path);
    if (file.version && seen !== file.version.hash) {
      const why =
        seen === undefined ? 'exists, and you have not read it' : 'has changed since you read it';
      throw new Refusal(
        `${file.path} ${why}. Nothing was written.`,
        'Read it first with read_file, or change a part with edit_file.',
      );
    }
    await changes.write(file, writeWhole(file, content));
    return changes.apply();
  },
});
