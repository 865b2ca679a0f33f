import * as z from 'zod';
import { selectFiles } from './select-files';
import { defineTool } from './tool';

const MAX_FILES = 300;

export const listFiles = defineTool({
  name: 'list_files',
  description:
    'List the project files, or those that match a glob such as src/**/*.ts. Ignored files are left out, unless it starts in an ignored folder.',
  input: z.object({ glob: z.string().max(500).optional() }),
  effect: 'read',
  timing: 'parallel',
  async run({ glob }, { run }) {
    const { workspace } = run;
    await workspace.snapshot();
    const all = await workspace.listFiles();
    const { files } = await selectFiles(run, { glob });
    if (files.length === 0) {
      const found = glob ? `No file matches ${glob}.` : 'The project is empty.';
      const next =
        all.length > 0 ? `The project holds:\n${overview(all)}` : 'Create files with write_file.';
      return { output: `${found}\n${next}` };
    }
    if (files.length <= MAX_FILES) return { output: files.join('\n') };
    return { output: `${files.length} files. Narrow the glob to see more.\n${overview(files)}` };
  },
});

/** The level below the folder that all the paths share, with a count for each folder. */
function overview(paths: string[]): string {
  const shared = sharedFolder(paths);
  const counts = new Map<string, number>();
  for (const path of paths) {
    const slash = path.indexOf('/', shared.length);
    const entry = slash < 0 ? path : path.slice(0, slash + 1);
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  }
  const lines = [...counts]
    .slice(0, MAX_FILES)
    .map(([entry, count]) => (entry.endsWith('/') ? `${entry} (${count} files)` : entry));
  if (counts.size > MAX_FILES) lines.push(`[${counts.size - MAX_FILES} more]`);
  return lines.join('\n');
}

/** With its final slash. Empty for the root. */
function sharedFolder(paths: string[]): string {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
  let shared = folderOf(paths[0] ?? '');
  for (const path of paths) {
    while (!path.startsWith(shared)) shared = folderOf(shared.slice(0, -1));
  }
  return shared;
}
