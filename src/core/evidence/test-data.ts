// Expected output can lie anywhere and have any name. If it counted as source, bending it would
// pass for a proven fix.
import { posix } from 'node:path';
import type { SnapshotId } from '../domain/files';
import { isTestPath } from '../project';
import { literalPattern } from '../util/patterns';
import type { Workspace } from '../workspace';
import { filesThatMention } from './mentions';

const DATA_FILE = /\.(json[cl5]?|ya?ml|txt|[ct]sv|xml|html?|svg|out|log|dat)$/;
const PROSE_FILE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)\.[^/]*ignore$/;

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
  async function codeThatMentions(patterns: string[]): Promise<string[] | undefined> {
    const files = await filesThatMention(workspace, patterns.join('|'));
    return files?.filter((file) => file !== path && !PROSE_FILE.test(file));
  }
  const direct = await codeThatMentions(directMentions(path));
  if (!direct?.length || !direct.every(isTestPath)) return false;
  const indirect = await codeThatMentions(indirectMentions(path));
  return indirect?.every(isTestPath) ?? false;
}

/** Its name, or its stem at the end of a path, as in an import. */
function directMentions(path: string): string[] {
  const { base, name } = posix.parse(path);
  return [literalPattern(base), `/${literalPattern(name)}["']`];
}

/** Source that builds the path, as for a locale, names the folder, the stem or the ending alone. */
function indirectMentions(path: string): string[] {
  const { dir, name, ext } = posix.parse(path);
  const parts = dir ? [name, posix.basename(dir)] : [name];
  const ending = literalPattern(ext);
  return [
    ...parts.map((part) => `["'\`/]${literalPattern(part)}["'\`/]`),
    `\\}${ending}`,
    `["']${ending}["']`,
    `\\*${ending}`,
  ];
}
