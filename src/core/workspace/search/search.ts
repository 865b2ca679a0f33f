import { Refusal } from '../../domain/errors';
import { LIMITS } from '../../domain/limits';
import { encodingOf } from '../../edits';
import { isSecret } from '../../policy';
import { ifReachable, readStart, statsOf } from '../disk/files';
import { isPlainName, onDisk } from '../disk/names';
import type { SearchMatch, SearchRequest, SearchResult } from '../types';
import { fallbackMatches } from './fallback';
import { compilePattern } from './pattern';
import { RipgrepFailure, ripgrepMatches } from './ripgrep';

/** As far as git looks for a NUL to call a file binary. */
const SNIFFED_BYTES = 8000;
const DEADLINE_SECONDS = 60;
const LONGEST_PATTERN = 4000;

/** Both engines get the same list of files, so neither one's idea of what is ignored matters. */
export async function searchFiles(
  root: string,
  files: string[],
  request: SearchRequest,
  ripgrep: string | undefined,
): Promise<SearchResult> {
  const { pattern, limit } = request;
  if (pattern.length > LONGEST_PATTERN) {
    throw new Refusal(`A pattern can have at most ${LONGEST_PATTERN} characters.`, 'Shorten it.');
  }
  if (/[\n\0]/.test(pattern)) {
    throw new Refusal(
      'A pattern is matched against one line at a time.',
      'Search for one of its lines.',
    );
  }
  const paths = files.filter((path) => isPlainName(path) && !isSecret(path));
  const deadline = AbortSignal.timeout(DEADLINE_SECONDS * 1000);
  const timed = { ...request, signal: AbortSignal.any([request.signal, deadline]) };
  const withFallback = (): Promise<SearchResult> =>
    firstMatches(root, fallbackMatches(root, compilePattern(pattern), paths, timed), limit);
  try {
    if (!ripgrep || paths.length === 0) return await withFallback();
    // JavaScript takes some patterns that ripgrep does not, such as those that look ahead.
    return await firstMatches(root, mixedMatches(ripgrep, root, paths, timed), limit).catch(
      (error: unknown) => {
        if (error instanceof RipgrepFailure) return withFallback();
        throw error;
      },
    );
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Refusal(
      `The search did not end within ${DEADLINE_SECONDS} seconds.`,
      'Narrow it with a path or a glob.',
    );
  }
}

/** Ripgrep would read a file as UTF-8 whatever encoding the user named, so it gets only the rest. */
async function* mixedMatches(
  ripgrep: string,
  root: string,
  paths: string[],
  request: SearchRequest,
): AsyncGenerator<SearchMatch> {
  const { pattern, signal, encodingOf: namedEncoding } = request;
  const named = new Set(paths.filter((path) => namedEncoding?.(path)));
  const others = paths.filter((path) => !named.has(path));
  yield* ripgrepMatches(ripgrep, root, pattern, others, signal);
  if (named.size > 0) yield* fallbackMatches(root, compilePattern(pattern), [...named], request);
}

async function firstMatches(
  root: string,
  found: AsyncIterable<SearchMatch>,
  limit: number,
): Promise<SearchResult> {
  const matches: SearchMatch[] = [];
  let file = { path: '', isText: false };
  for await (const match of found) {
    if (match.path !== file.path) {
      file = { path: match.path, isText: await isTextFile(root, match.path) };
    }
    if (!file.isText) continue;
    if (matches.length >= limit) return { matches, more: true };
    matches.push(match);
  }
  return { matches, more: false };
}

/** Ripgrep reads whatever it is given, a file that has turned into a link to a secret included. */
async function isTextFile(root: string, path: string): Promise<boolean> {
  const file = onDisk(root, path);
  const stats = await statsOf(file);
  const start =
    stats?.isFile() && stats.size <= LIMITS.fileBytes
      ? await ifReachable(readStart(file, SNIFFED_BYTES))
      : undefined;
  return start !== undefined && encodingOf(start) !== undefined;
}
