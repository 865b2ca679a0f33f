import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { applyDiff, type EditedFile } from '../edits';
import { ChangeSet, type OpenedFile } from './change-set';
import { findLookAlike } from './look-alikes';
import { checkReplacement } from './replacing';
import { defineTool, type ToolContext } from './tool';

export const applyDiffTool = defineTool({
  name: 'apply_diff',
  description:
    'Apply a unified diff, SEARCH/REPLACE blocks or a "*** Begin Patch" patch, to all its files or none. path names the file of a one-file diff.',
  input: z.object({ diff: z.string().min(1), path: z.string().optional() }),
  effect: 'write',
  timing: 'ordered',
  async run({ diff, path }, context) {
    const changes = new ChangeSet(context);
    const edited = await editedFiles(diff, path || undefined, changes, context);
    for (const file of edited) await plan(file, changes, context);
    return changes.apply();
  },
});

async function editedFiles(
  diff: string,
  path: string | undefined,
  changes: ChangeSet,
  { run }: ToolContext,
): Promise<EditedFile[]> {
  const opened = new Map<string, OpenedFile>();
  const read = async (name: string): Promise<Buffer | null> => {
    const file = await changes.open(name);
    opened.set(name, file);
    return file.bytes;
  };
  try {
    return await applyDiff(diff, { path, read, encodingOf: (name) => opened.get(name)?.encoding });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const file of opened.values()) {
      const twin = await findLookAlike(run.workspace.root, file.path);
      if (twin) throw new Refusal(error.message, `${error.next} ${twin.difference}`);
    }
    throw error;
  }
}

async function plan(
  { path, bytes, movedFrom, replaces }: EditedFile,
  changes: ChangeSet,
  context: ToolContext,
): Promise<void> {
  if (bytes === null) {
    await changes.remove(path);
    return;
  }
  const file = await changes.open(path);
  if (replaces || !file.version) await checkReplacement(context, file);
  // A moved file keeps its mode.
  const source = movedFrom === undefined ? file : await changes.open(movedFrom);
  await changes.write(file, bytes, source.version?.mode);
}
