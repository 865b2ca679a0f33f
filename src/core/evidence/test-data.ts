// Expected output can lie anywhere and have any name. If it counted as source, bending it would
// pass for a proven fix.
import { posix } from 'node:path';
import { isTestPath, roleByName } from '../project';
import { literalPattern } from '../util/patterns';
import type { Workspace } from '../workspace';
import { mentionsOfEach } from './mentions';
import { oncePerSnapshot } from './per-snapshot';

const DATA_FILE = /\.(json[cl5]?|ya?ml|txt|[ct]sv|xml|html?|svg|out|log|dat)$/;
const PROSE_FILE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)\.[^/]*ignore$/;

/** The data files among these that tests name, and whose name and folder nothing else names. */
export const findTestData = oncePerSnapshot(async (workspace, paths) => {
  const dataFiles = paths.filter((path) => DATA_FILE.test(path) && roleByName(path) !== 'support');
  const direct = await codeThatMentions(workspace, dataFiles, directMentions);
  const named = dataFiles.filter((_path, at) => direct[at]?.length && direct[at].every(isTestPath));
  const indirect = await codeThatMentions(workspace, named, indirectMentions);
  return named.filter((_path, at) => indirect[at]?.every(isTestPath));
});

/** One list for each path. Undefined where the search cannot tell. */
async function codeThatMentions(
  workspace: Workspace,
  paths: string[],
  patternsOf: (path: string) => string[],
): Promise<(string[] | undefined)[]> {
  const patterns = paths.map((path) => patternsOf(path).join('|'));
  const mentions = await mentionsOfEach(workspace, patterns);
  return paths.map((dataFile, at) => {
    const files = mentions[at]?.map(({ path }) => path);
    return files?.filter((file) => file !== dataFile && !PROSE_FILE.test(file));
  });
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
