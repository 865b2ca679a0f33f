import * as z from 'zod';
import { replaceText } from '../edits';
import { counted } from '../util/wording';
import { ChangeSet } from './change-set';
import { notFound } from './nearest-paths';
import { defineTool } from './tool';

export const editFile = defineTool({
  name: 'edit_file',
  description:
    'Replace old_text with new_text. Copy old_text exactly from the file; it must occur once, unless replace_all is set.',
  input: z.object({
    path: z.string().min(1),
    old_text: z.string(),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
  }),
  effect: 'write',
  timing: 'ordered',
  async run({ path, old_text, new_text, replace_all }, context) {
    const changes = new ChangeSet(context);
    const file = await changes.open(path);
    if (!file.bytes) throw await notFound(context.run.workspace, file.path);
    const replacement = { oldText: old_text, newText: new_text, replaceAll: replace_all };
    const { bytes, places } = replaceText(file, replacement);
    await changes.write(file, bytes);
    if (replace_all) changes.note(`Replaced in ${counted(places, 'place')}.`);
    return changes.apply();
  },
});
