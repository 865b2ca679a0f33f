import { Refusal } from '../domain/errors';
import { decodeText } from '../edits';
import type { Workspace } from '../workspace';

const MAX_MENTIONS = 200;
/** A search takes patterns of up to 4,000 characters. */
const LONGEST_SHARED_PATTERN = 3500;

/** The files with a match. Undefined if there are too many matches, or the search is refused. */
export async function filesThatMention(
  workspace: Workspace,
  pattern: string,
  limit = MAX_MENTIONS,
): Promise<string[] | undefined> {
  try {
    const { signal } = new AbortController();
    const { matches, more } = await workspace.search({ pattern, limit, signal });
    return more ? undefined : [...new Set(matches.map(({ path }) => path))];
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export interface Mention {
  path: string;
  text: string;
}

/** For each pattern, the files with a match, or undefined as above. Many share one search. */
export async function mentionsOfEach(
  workspace: Workspace,
  patterns: string[],
): Promise<(Mention[] | undefined)[]> {
  if (patterns.length === 0) return [];
  const shared = patterns.join('|');
  const fits = shared.length <= LONGEST_SHARED_PATTERN;
  const limit = MAX_MENTIONS * patterns.length;
  const paths = fits ? await filesThatMention(workspace, shared, limit) : undefined;
  if (paths) {
    const files = await readAll(workspace, paths);
    const expressions = patterns.map((pattern) => new RegExp(pattern, 'm'));
    return expressions.map((expression) => files.filter(({ text }) => expression.test(text)));
  }
  if (patterns.length === 1) return [undefined];

  const half = Math.ceil(patterns.length / 2);
  return [
    ...(await mentionsOfEach(workspace, patterns.slice(0, half))),
    ...(await mentionsOfEach(workspace, patterns.slice(half))),
  ];
}

async function readAll(workspace: Workspace, paths: string[]): Promise<Mention[]> {
  const files: Mention[] = [];
  for (const path of paths) {
    const file = await workspace.read(path);
    if (file) files.push({ path, text: decodeText(file.bytes) ?? '' });
  }
  return files;
}
