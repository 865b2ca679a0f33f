// Expected output can lie anywhere and have any name. If it counted as source, bending it would pass for a proven fix.
import { posix } from 'node:path';
import { Refusal } from '../domain/errors';
import type { SnapshotId } from '../domain/files';
import { literalPattern } from '../util/patterns';
import { isTestPath } from '../runners';
import type { Workspace } from '../workspace';

const DATA_FILE = /\.(json[cl5]?|ya?ml|txt|[ct]sv|xml|html?|svg|out|log|dat)$/;
const PROSE_FILE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)\.[^/]*ignore$/;
const MOST_MENTIONS = 200;

const answers = new WeakMap<Workspace, { snapshot: SnapshotId; byPath: Map<string, boolean> }>();

/** Whether tests name this data file, and nothing else names it or its folder. */
export async function isTestData(
  workspace: Workspace,
  snapshot: SnapshotId,
  path: string,
): Promise<boolean> {
  if (!DATA_FILE.test(path)) return false;
  const earlier = answers.get(workspace);
  const byPath = earlier?.snapshot === snapshot ? earlier.byPath : new Map<string, boolean>();
  answers.set(workspace, { snapshot, byPath });
  const answer = byPath.get(path) ?? (await onlyTestsName(workspace, path));
  byPath.set(path, answer);
  return answer;
}

async function onlyTestsName(workspace: Workspace, path: string): Promise<boolean> {
  const { dir, name, ext } = posix.parse(path);
  const asPathPart = (part: string): string => `["'\`/]${part}["'\`/]`;
  const filesWith = async (pattern: string): Promise<string[] | undefined> => {
    const { matches, more } = await workspace.search({
      pattern,
      limit: MOST_MENTIONS,
      signal: new AbortController().signal,
    });
    return more
      ? undefined
      : matches
          .map((match) => match.path)
          .filter((file) => file !== path && !PROSE_FILE.test(file));
  };
  try {
    const naming = await filesWith(`${literalPattern(name + ext)}|/${literalPattern(name)}["']`);
    if (!naming?.length || !naming.every(isTestPath)) return false;
    // Source that builds the path, as for a locale, names the folder or the stem alone.
    const parts = [name, ...(dir ? [posix.basename(dir)] : [])].map((part) =>
      asPathPart(literalPattern(part)),
    );
    return (
      (
        await filesWith(
          [
            ...parts,
            `\\}${literalPattern(ext)}|["']${literalPattern(ext)}["']|\\*${literalPattern(ext)}`,
          ].join('|'),
        )
      )?.every(isTestPath) ?? false
    );
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
