import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { shortened } from '../util/wording';
import { decodeText } from '../edits';
import { isSecret } from '../policy';
import { approveSecretRead } from './approval';
import { notFound } from './nearest-paths';
import { defineTool } from './tool';

const LINE_CHARACTERS = 2000;
/** For the first and last lines of the result, beside the path. */
const FRAME_CHARACTERS = 200;

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file, or a range of its lines (from 1).',
  input: z.object({
    path: z.string().min(1),
    start_line: z.int().min(0).optional(),
    end_line: z.int().optional(),
  }),
  effect: 'read',
  timing: 'parallel',
  async run({ path: given, start_line, end_line }, context) {
    const { workspace } = context.run;
    const path = await workspace.resolve(given);
    const file = await workspace.read(path);
    if (!file) throw await notFound(workspace, path);
    if (isSecret(path) || isSecret(given)) await approveSecretRead(context, path);
    const text = decodeText(file.bytes);
    if (text === undefined)
      throw new Refusal(
        `${path} is a binary file, not text.`,
        'Read the code that uses it instead.',
      );

    const range = {
      first: start_line || 1,
      last: end_line !== undefined && end_line > 0 ? end_line : Infinity,
    };
    const output =
      text === ''
        ? `${path} is empty.`
        : page(path, text, range, context.outputLimit - FRAME_CHARACTERS - path.length);
    return { output, read: { path, hash: file.version.hash } };
  },
});

function page(
  path: string,
  text: string,
  { first, last }: { first: number; last: number },
  limit: number,
): string {
  const lines: string[] = [];
  let room = limit;
  let total = 0;
  let cutLines = 0;
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    if (++total >= first && total <= last && room > 0) {
      const whole = text.slice(start, end).replace(/\r?\n$/, '');
      const line = shortened(whole, Math.max(80, Math.min(LINE_CHARACTERS, limit - 1)));
      room -= line.length + 1;
      if (room >= 0 || lines.length === 0) lines.push(line);
      if (room >= 0 && line !== whole) cutLines++;
    }
    start = end;
  }
  if (lines.length === 0)
    throw new Refusal(
      `${path} has ${total} lines, and none is in that range.`,
      `Give start_line and end_line between 1 and ${total}.`,
    );
  const shownLast = first + lines.length - 1;
  return [
    `${path}, lines ${first}-${shownLast} of ${total}:`,
    ...lines,
    ...(cutLines > 0
      ? [`[${cutLines} long ${cutLines === 1 ? 'line was' : 'lines were'} cut at …]`]
      : []),
    ...(shownLast < Math.min(last, total)
      ? [`[There is more. Go on with start_line ${shownLast + 1}.]`]
      : []),
  ].join('\n');
}
