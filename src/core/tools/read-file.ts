import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { bareLines, decodeText, hasUndecodedBytes, readable } from '../edits';
import { secretsOf } from '../evidence';
import { isSecret } from '../policy';
import { approveSecretRead } from './approval';
import { installedAt } from './installed';
import { namedEncoding } from './named-encoding';
import { notFound } from './nearest-paths';
import { pageOf } from './page';
import type { ShownLines } from './shown';
import { defineTool, type ToolResult } from './tool';

/** For the first and last lines of the result, beside the path. */
const FRAME_CHARACTERS = 250;
const UNDECODED_NOTE =
  '\n[Bytes that did not decode are shown as \ufffd. Only the ASCII text of this file can be ' +
  'edited, unless the user names its encoding with --encoding.]';

export const readFile = defineTool({
  name: 'read_file',
  description:
    'Read a text file, or a range of its lines (from 1). Each comes after its number and →. start_column reads on in one long line.',
  input: z.object({
    path: z.string().min(1),
    start_line: z.int().min(0).optional(),
    end_line: z.int().optional(),
    start_column: z.int().min(0).optional(),
  }),
  effect: 'read',
  timing: 'parallel',
  async run({ path: given, start_line, end_line, start_column }, context) {
    const { workspace } = context.run;
    const installed = await installedAt(context.run, given);
    const path = installed?.path ?? (await workspace.resolve(given));
    const file = await (installed?.files ?? workspace).read(path);
    if (!file) throw await notFound(workspace, path);
    if (isSecret(path) || isSecret(given)) await approveSecretRead(context, path);
    const text = decodeText(file.bytes, namedEncoding(context.run, path));
    if (text === undefined) {
      throw new Refusal(
        `${path} is a binary file, not text.`,
        'Read the code that uses it instead.',
      );
    }
    // What was shown is kept for the edits that may follow, and a package outside gets none.
    const readOf = (shown?: ShownLines): ToolResult['read'] =>
      installed ? undefined : { path, hash: file.version.hash, shown };
    if (text === '') {
      const shown: ShownLines = { ranges: [[1, 1]], lineCount: 1 };
      return { output: `${path} is empty.`, read: readOf(shown) };
    }

    const last = end_line !== undefined && end_line > 0 ? end_line : Infinity;
    const note = hasUndecodedBytes(text) ? UNDECODED_NOTE : '';
    const limit = context.outputLimit - FRAME_CHARACTERS - path.length - note.length;
    const { output, shown } = pageOf(path, bareLines(readable(text)), {
      range: [start_line || 1, last],
      column: start_column || undefined,
      limit,
      secrets: secretsOf(context.run.host),
    });
    return { output: output + note, read: readOf(shown) };
  },
});
