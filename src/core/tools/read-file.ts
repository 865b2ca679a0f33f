import * as z from 'zod';
import { Refusal } from '../domain/errors';
import { shortened } from '../util/wording';
import { bareLines, decodeText, hasUndecodedBytes, readable } from '../edits';
import { isSecret } from '../policy';
import { approveSecretRead } from './approval';
import { namedEncoding } from './named-encoding';
import { notFound } from './nearest-paths';
import type { LineRange, ShownLines } from './shown';
import { defineTool } from './tool';

const LINE_CHARACTERS = { least: 80, most: 2000 };
/** For the first and last lines of the result, beside the path. */
const FRAME_CHARACTERS = 200;
const UNDECODED_NOTE =
  '\n[Bytes that did not decode are shown as \ufffd. Only the ASCII text of this file can be ' +
  'edited, unless the user names its encoding with --encoding.]';

interface Page {
  output: string;
  shown: ShownLines;
}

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
    const text = decodeText(file.bytes, namedEncoding(context.run, path));
    if (text === undefined) {
      throw new Refusal(
        `${path} is a binary file, not text.`,
        'Read the code that uses it instead.',
      );
    }
    const read = { path, hash: file.version.hash };
    if (text === '') {
      const shown: ShownLines = { ranges: [[1, 1]], lineCount: 1 };
      return { output: `${path} is empty.`, read: { ...read, shown } };
    }

    const last = end_line !== undefined && end_line > 0 ? end_line : Infinity;
    const note = hasUndecodedBytes(text) ? UNDECODED_NOTE : '';
    const limit = context.outputLimit - FRAME_CHARACTERS - path.length - note.length;
    const { output, shown } = page(path, readable(text), [start_line || 1, last], limit);
    return { output: output + note, read: { ...read, shown } };
  },
});

/** As many lines of the range as fit in `limit` characters, and at least one. */
function page(path: string, text: string, [first, last]: LineRange, limit: number): Page {
  const all = bareLines(text);
  const wanted = all.slice(first - 1, last);
  if (wanted.length === 0) {
    throw new Refusal(
      `${path} has ${all.length} lines, and none is in that range.`,
      `Give start_line and end_line between 1 and ${all.length}.`,
    );
  }
  const shown = linesThatFit(wanted, limit);
  const shownLast = first + shown.length - 1;
  const output = [`${path}, lines ${first}-${shownLast} of ${all.length}:`, ...shown];

  const cut = shown.filter((line, index) => line !== wanted[index]).length;
  if (cut > 0) output.push(`[${cut} long ${cut === 1 ? 'line was' : 'lines were'} cut at …]`);
  if (shown.length < wanted.length) {
    output.push(`[There is more. Go on with start_line ${shownLast + 1}.]`);
  }
  const ranges = uncutRanges(shown, wanted, first);
  return { output: output.join('\n'), shown: { ranges, lineCount: all.length } };
}

function uncutRanges(shown: string[], whole: string[], first: number): LineRange[] {
  const ranges: LineRange[] = [];
  for (const [index, line] of shown.entries()) {
    if (line !== whole[index]) continue;
    const number = first + index;
    const previous = ranges.at(-1);
    if (previous?.[1] === number - 1) previous[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

function linesThatFit(lines: string[], limit: number): string[] {
  const longest = Math.max(LINE_CHARACTERS.least, Math.min(LINE_CHARACTERS.most, limit - 1));
  const shown: string[] = [];
  let room = limit;
  for (const whole of lines) {
    const line = shortened(whole, longest);
    room -= line.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(line);
  }
  return shown;
}
