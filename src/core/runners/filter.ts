import { filesBelow, holdsOwnFiles, isFile, isTestPath } from '../project';
import { isInside } from '../util/paths';
import { relativePath } from './failures';
import type { TestRequest } from './runner';

const LINE_BREAK = /[\r\n]/g;
const SEPARATORS = [/[,\s]/, /[,\r\n]/];
const ID_SEPARATOR = '::';
const LIKE_A_PATH = /[./\\]/;
const WHITESPACE = /\s/;
const LONGEST_FILTER = 500;

type Narrowing = Pick<TestRequest, 'only' | 'filter' | 'showsOutput'>;

/**
 * A filter that is part of a test file's path selects files, and so does a list of those.
 * `file::name` selects a name in a file. Any other is part of a name.
 */
export async function resolveFilter(request: TestRequest): Promise<Narrowing> {
  const { root, only } = request;
  const given = request.filter?.replaceAll('\0', ' ').trim();
  if (!given || only) return { only, filter: undefined };

  const filesMatching = fileMatcher(root);
  for (const parts of [...SEPARATORS.map((separator) => given.split(separator)), [given]]) {
    const ids = parts.filter((part) => part !== '').map((part) => part.trim().split(ID_SEPARATOR));
    const found = await Promise.all(
      ids.map(([file = '', name]) => filesMatching(file, ids.length > 1 || Boolean(name))),
    );
    if (found.length === 0 || found.some((files) => files.length === 0)) continue;
    // A run has one name to go by, so several ids run their whole files.
    const name = ids.length === 1 ? ids[0]?.slice(1).join(ID_SEPARATOR) : undefined;
    return {
      only: { files: [...new Set(found.flat())] },
      filter: oneLine(name),
      showsOutput: true,
    };
  }
  return { only: undefined, filter: oneLine(given), showsOutput: true };
}

function oneLine(name: string | undefined): string | undefined {
  return name?.replace(LINE_BREAK, ' ').slice(0, LONGEST_FILTER) || undefined;
}

/** In a list each part must look like a path, or the words of a test's name would pass for files. */
function fileMatcher(root: string): (part: string, isListed: boolean) => Promise<string[]> {
  let listing: Promise<string[]> | undefined;
  return async (part, isListed) => {
    const path = relativePath(root, part);
    if (isInside(path) && (await isFile(root, path))) return [path];
    if (path === '' || WHITESPACE.test(part) || (isListed && !LIKE_A_PATH.test(part))) return [];
    listing ??= testFiles(root);
    return (await listing).filter((file) => file.includes(path));
  };
}

async function testFiles(root: string): Promise<string[]> {
  return (await filesBelow(root, holdsOwnFiles)).filter(isTestPath);
}
