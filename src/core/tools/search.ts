import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { defineTool } from './tool';

const MAX_MATCHES = 100;

export const search = defineTool({
  name: 'search',
  description:
    'Find the lines that match a regular expression, in all files or those that match a glob.',
  input: z.object({ pattern: z.string().min(1).max(2000), glob: z.string().max(500).optional() }),
  effect: 'read',
  timing: 'parallel',
  async run({ pattern, glob }, { run: { workspace }, signal }) {
    await workspace.snapshot();
    const { matches, more } = await workspace.search({
      pattern,
      glob: glob || undefined,
      limit: MAX_MATCHES,
      signal,
    });
    if (matches.length === 0) {
      throw new Refusal(
        `No line matches${glob ? ` in ${glob}` : ''}. Ignored and secret files are not searched.`,
        `Try a shorter pattern${glob ? ', no glob' : ''}, or list_files.`,
      );
    }
    const lines = matches.map(({ path, line, text }) => `${path}:${line}: ${text}`);
    if (more) lines.push('[There are more matches. Narrow the pattern or the glob.]');
    return { output: lines.join('\n') };
  },
});
