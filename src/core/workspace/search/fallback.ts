import { createContext, Script } from 'node:vm';
import { codeOf, Refusal } from '../../domain/errors';
import { LIMITS } from '../../domain/limits';
import { decodeText } from '../../edits';
import { ifReachable, readStart, statsOf } from '../disk/files';
import { onDisk } from '../disk/names';
import type { SearchMatch, SearchRequest } from '../types';

const FILES_AT_ONCE = 32;
/**
 * Lines are matched in slices of this size, each with a deadline, because JavaScript's engine can
 * backtrack without end.
 */
const SLICE_CHARACTERS = 128 * 1024;
const SLICE_MS = 1000;

interface Line {
  path: string;
  line: number;
  text: string;
}

/** The matches in exactly these files, in their order. */
export async function* fallbackMatches(
  root: string,
  regex: RegExp,
  paths: string[],
  { signal, encodingOf }: SearchRequest,
): AsyncGenerator<SearchMatch> {
  const matching = withDeadline(regex);
  let slice: Line[] = [];
  let characters = 0;
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const batch = paths.slice(start, start + FILES_AT_ONCE);
    const readers = await Promise.all(batch.map((path) => readerOf(root, path)));
    for (const [index, path] of batch.entries()) {
      signal.throwIfAborted();
      let line = 0;
      for (const text of linesOf(await readers[index]?.(), encodingOf?.(path))) {
        line++;
        slice.push({ path, line, text });
        characters += text.length + 1;
        if (characters < SLICE_CHARACTERS) continue;
        yield* matching(slice);
        slice = [];
        characters = 0;
      }
    }
  }
  yield* matching(slice);
}

/** A small file is read ahead, and a large one only when its turn comes. */
async function readerOf(root: string, path: string): Promise<() => Promise<Buffer | undefined>> {
  const file = onDisk(root, path);
  const stats = await statsOf(file);
  const read = async (): Promise<Buffer | undefined> =>
    stats?.isFile() && stats.size <= LIMITS.fileBytes
      ? ifReachable(readStart(file, stats.size))
      : undefined;
  const early = stats && stats.size < SLICE_CHARACTERS ? await read() : undefined;
  return early ? () => Promise.resolve(early) : read;
}

function* linesOf(bytes: Buffer | undefined, encoding: string | undefined): Generator<string> {
  const text = (bytes && decodeText(bytes, encoding)) ?? '';
  for (let start = 0; start < text.length;) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    yield text.slice(start, end > start && text[end - 1] === '\r' ? end - 1 : end);
    start = end + 1;
  }
}

function matchIn({ path, line, text }: Line, regex: RegExp): SearchMatch[] {
  const index = text.search(regex);
  return index < 0 ? [] : [{ path, line, offset: Buffer.byteLength(text.slice(0, index)) }];
}

function withDeadline(regex: RegExp): (lines: Line[]) => SearchMatch[] {
  const context = createContext();
  const script = new Script('work()');
  return (lines) => {
    context.work = (): SearchMatch[] => lines.flatMap((line) => matchIn(line, regex));
    try {
      return script.runInContext(context, { timeout: SLICE_MS }) as SearchMatch[];
    } catch (error) {
      if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && !(error instanceof RangeError)) {
        throw error;
      }
      throw new Refusal(
        'The pattern takes too long to match.',
        'Simplify it: avoid a leading .* and repeats within repeats, such as (a+)+.',
      );
    }
  };
}
