import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { matchesAny } from '../policy';
import { defineTool } from './tool';

const MAX_FILES = 300;

export const listFiles = defineTool({
  name: 'list_files',
  description:
    'List the project files, or those that match a glob such as src/**/*.ts. Ignored files are left out.',
  input: z.object({ glob: z.string().max(500).optional() }),
  effect: 'read',
  timing: 'parallel',
  async run({ glob }, { run: { workspace } }) {
    await workspace.snapshot();
    const all = await workspace.listFiles();
    const globs =
      !glob || glob === '.' ? undefined : glob.includes('/') ? [glob] : [glob, `**/${glob}`];
    const files = globs ? all.filter((path) => matchesAny(path, globs)) : all;
    if (files.length === 0) {
      throw new Refusal(
        glob ? `No file matches ${glob}.` : 'The project is empty.',
        all.length > 0 ? `The project holds:\n${overview(all)}` : 'Create files with write_file.',
      );
    }
    return {
      output:
        files.length <= MAX_FILES
          ? files.join('\n')
          : `${files.length} files. Narrow the glob to see more.\n${overview(files)}`,
    };
  },
});

/** The level below the folder that all the paths share, with a count for each folder. */
function overview(paths: string[]): string {
  let shared = (paths[0] ?? '').replace(/[^/]*$/, '');
  for (const path of paths)
    while (!path.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, '');
  const counts = new Map<string, number>();
  for (const path of paths) {
    const entry = path.slice(0, path.indexOf('/', shared.length) + 1 || path.length);
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  }
  const lines = [...counts]
    .slice(0, MAX_FILES)
    .map(([entry, count]) => (entry.endsWith('/') ? `${entry} (${count} files)` : entry));
  return [...lines, ...(counts.size > MAX_FILES ? [`[${counts.size - MAX_FILES} more]`] : [])].join(
    '\n',
  );
}
