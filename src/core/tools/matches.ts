// What a search found, laid out as grep does it. Only a matching line names its file.
import { redact } from '../policy';
import { counted, listed, shortened } from '../util/wording';
import type { SearchMatch, SearchResult } from '../workspace';

const SHOWN_MATCHES = 100;
const LISTED_FILES = 15;
const LONGEST_LINE = 300;
const BEFORE_MATCH = 100;
/** The rest of the room is for the total, and the files that are not shown. */
const SHARE_OF_LINES = 0.8;

export interface Layout {
  linesOf: (path: string) => Promise<string[]>;
  /** Lines before and after each match. */
  context: number;
  /** In characters. */
  limit: number;
  /** Blanked before a line is cut, since half of one would not be known afterwards. */
  secrets: string[];
}

export async function describeMatches(found: SearchResult, layout: Layout): Promise<string> {
  const blocks: string[] = [];
  let room = layout.limit * SHARE_OF_LINES;
  for await (const block of blocksOf(found.matches.slice(0, SHOWN_MATCHES), layout)) {
    room -= block.length + 1;
    if (room < 0 && blocks.length > 0) break;
    blocks.push(block);
  }
  return [...blocks, describeTotal(found, blocks.length)].join('\n');
}

/** One for each match. No line comes twice, and `--` stands where context has a gap. */
async function* blocksOf(matches: SearchMatch[], layout: Layout): AsyncGenerator<string> {
  const { context, secrets } = layout;
  let lines: string[] = [];
  let shownUpTo = 0;
  for (const [index, { path, line, offset }] of matches.entries()) {
    const isNewFile = matches[index - 1]?.path !== path;
    if (isNewFile) {
      lines = await layout.linesOf(path);
      shownUpTo = 0;
    }
    const next = matches[index + 1];
    const first = Math.max(shownUpTo + 1, line - context);
    const last = Math.min(line + context, next?.path === path ? next.line - 1 : lines.length);

    const hasGap = isNewFile || first > shownUpTo + 1;
    const rows = context > 0 && index > 0 && hasGap ? ['--'] : [];
    for (let number = first; number <= last; number++) {
      const text = excerptOf(lines[number - 1] ?? '', number === line ? offset : 0, secrets);
      rows.push(number === line ? `${path}:${number}: ${text}` : `${number}- ${text}`);
    }
    shownUpTo = last;
    yield rows.join('\n');
  }
}

/** Of a long line, the text around a byte offset, and the column from which to read on. */
function excerptOf(whole: string, offset: number, secrets: string[]): string {
  if (whole.length <= LONGEST_LINE) return whole;
  const line = redact(whole, secrets);
  const before = redact(Buffer.from(whole).subarray(0, offset).toString(), secrets);
  const start = before.length - BEFORE_MATCH;
  if (start <= 0) return shortened(line, LONGEST_LINE);
  return `[column ${start + 1}] …${shortened(line.slice(start), LONGEST_LINE)}`;
}

function describeTotal({ matches, more }: SearchResult, shown: number): string {
  const files = counted(countsByFile(matches).size, 'file');
  const total = `${more ? 'Over ' : ''}${counted(matches.length, 'matching line')} in ${files}`;
  if (shown === matches.length) return `[${total}.]`;

  const rest = [...countsByFile(matches.slice(shown))]
    .sort(([, one], [, other]) => other - one)
    .map(([path, count]) => `${path} (${count})`);
  return `[${total}; ${shown} shown. Narrow the pattern, path or glob. The rest are in ${listed(rest, LISTED_FILES)}]`;
}

function countsByFile(matches: SearchMatch[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { path } of matches) counts.set(path, (counts.get(path) ?? 0) + 1);
  return counts;
}
