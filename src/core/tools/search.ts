import * as z from 'zod';
import { bareLines, decodeText, readable } from '../edits';
import { secretsOf } from '../evidence';
import type { Readable } from '../workspace';
import { describeMatches } from './matches';
import { namedEncoding } from './named-encoding';
import { selectFiles } from './select-files';
import { defineTool } from './tool';

const COUNTED_MATCHES = 5000;
const MOST_CONTEXT = 50;

export const search = defineTool({
  name: 'search',
  description:
    'Find the lines that match a regular expression, with context lines around each. path (a file or folder) and glob narrow it. An ignored path, such as node_modules/x, is searched if named.',
  input: z.object({
    pattern: z.string().min(1).max(2000),
    path: z.string().optional(),
    glob: z.string().max(500).optional(),
    context: z.int().min(0).optional(),
  }),
  effect: 'read',
  timing: 'parallel',
  async run({ pattern, path, glob, context = 0 }, { run, signal, outputLimit }) {
    const { workspace, host } = run;
    await workspace.snapshot();
    const { source, files } = await selectFiles(run, { path, glob });
    if (files.length === 0 && glob) {
      return { output: `No file matches ${glob}.\nTry no glob, or list_files.` };
    }
    const encodingOf = (file: string): string | undefined => namedEncoding(run, file);
    const limit = COUNTED_MATCHES;
    const found = await source.search({ pattern, files, encodingOf, limit, signal });
    if (found.matches.length === 0) {
      const leftOut = 'Secret files are not searched, nor ignored ones unless path names them.';
      return { output: `No line matches. ${leftOut}\nTry a shorter pattern, or list_files.` };
    }
    const output = await describeMatches(found, {
      linesOf: (file) => linesOf(source, file, encodingOf(file)),
      context: Math.min(context, MOST_CONTEXT),
      limit: outputLimit,
      secrets: secretsOf(host),
    });
    return { output };
  },
});

async function linesOf(source: Readable, path: string, encoding?: string): Promise<string[]> {
  const file = await source.read(path);
  const text = file && decodeText(file.bytes, encoding);
  return bareLines(readable(text ?? ''));
}
