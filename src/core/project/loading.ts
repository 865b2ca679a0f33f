// Whether code that names these paths may load a file.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { NamedPaths } from '../syntax/named-paths';
import { isNamedLikeDocument, isUsualDocument } from './documents';
import { roleByName } from './roles';

export interface Loader extends NamedPaths {
  path: string;
}

const CODE_ENDING =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyx?|go|rs|java|kt|scala|rb|php|cs|c|cc|cpp|h|hpp|swift|exs?|dart|sh)$/;
/** Code that packages, releases or shows the product. It often reads the README, and test data. */
const TOOLING_FOLDER =
  /(^|\/)(\.[^/]+|_?(scripts?|tools|tasks|xtask|ci|hack|docs?|website|examples?|bench(es|marks?)?|fuzz))\//;
const TOOLING_FILE = /(^|\/)(setup\.py|conf\.py|g(ulp|runt)file\.\w+|\.[^/]+|[^/]+\.config\.\w+)$/i;
const SOURCE_FOLDER = /(^|\/)(src|lib|source)\//;
const RELATIVE = /^\.\.?\//;

export function isCodePath(path: string): boolean {
  return CODE_ENDING.test(path);
}

/** Whether a file is code of which it matters that it loads the target. */
export function couldLoad(path: string, target: string): boolean {
  if (path === target || !isCodePath(path) || roleByName(path) !== 'source') return false;
  if (isUnusualDocument(target)) return true;
  const [aboveSource = ''] = path.split(SOURCE_FOLDER);
  return !TOOLING_FOLDER.test(`${aboveSource}/`) && !TOOLING_FILE.test(path);
}

export function loads(loader: Loader, target: string): boolean {
  return (
    embeds(loader, target) ||
    loader.modules.some((module) => importsFile(loader, module, target)) ||
    loader.literals.some((literal) => namesFile(loader, literal, target)) ||
    readsFolder(loader, target)
  );
}

/** Such as a prompt or a template in Markdown. Less is needed to show that it is loaded. */
function isUnusualDocument(path: string): boolean {
  return isNamedLikeDocument(path) && !isUsualDocument(path);
}

function embeds({ path, embedded }: Loader, target: string): boolean {
  const patterns = embedded.map((pattern) => posix.join(posix.dirname(path), pattern));
  return patterns.some((pattern) => picomatch([pattern, `${pattern}/**`], { dot: true })(target));
}

function importsFile({ path }: Loader, module: string, target: string): boolean {
  const { dir, name, ext } = posix.parse(target);
  if (ext !== posix.extname(path)) return false;
  if (ext === '.go') return dir !== '' && module.endsWith(`/${dir}`) && !name.endsWith('_test');

  const file = name === '__init__' ? dir : posix.join(dir, name);
  const besideLoader = posix.join(posix.dirname(path), module);
  if (RELATIVE.test(module)) return file === besideLoader;
  // The root of the imports is a folder above the loader.
  const importRoot = file.slice(0, -module.length);
  return endsWithPath(file, module) && path.startsWith(importRoot);
}

function namesFile(loader: Loader, literal: string, target: string): boolean {
  const { dir, base } = posix.parse(target);
  const folder = posix.dirname(loader.path);
  const written = literal.replace(/\?\w+$/, '');
  if (RELATIVE.test(written)) {
    const resolved = [posix.join(folder, written), posix.normalize(written)];
    return resolved.some((path) => isImportOf(path, target));
  }

  const tail = written.replace(/^[@~#]?\//, '').replace(/^(\.\.\/)+/, '');
  if (tail.includes('/')) return endsWithPath(target, tail) || tail === withoutEnding(target);
  if (tail !== base) return false;
  const isNear = dir === '' || dir === folder;
  return isNear || isUnusualDocument(target) || namesFolder(loader, dir);
}

/** An import can leave out the ending or `index`, and say `.js` for TypeScript. */
function isImportOf(path: string, target: string): boolean {
  if (path === target) return true;
  if (isNamedLikeDocument(target)) return false;
  const stem = withoutEnding(target);
  return [path, `${path}/index`, path.replace(/\.[cm]?js$/, '')].includes(stem);
}

/** Code that builds the path names the folder, and mostly the ending. */
function readsFolder(loader: Loader, target: string): boolean {
  const { dir, ext, name } = posix.parse(target);
  const isOpenEnding = (literal: string): boolean => literal === ext || literal.endsWith(`*${ext}`);
  const namesEnding = ext !== '' && loader.literals.some(isOpenEnding);
  if (!isUnusualDocument(target)) return namesEnding && namesFolder(loader, dir);

  const isNear = dir === posix.dirname(loader.path) || loader.literals.includes(name);
  if (namesEnding && isNear) return true;
  // The folder that holds the loader is also named for other reasons, as in an import.
  const ownFolders = dir.split('/').filter((folder) => !loader.path.split('/').includes(folder));
  return ownFolders.some((folder) => namesFolder(loader, folder));
}

/** As the end of a path, or before a wildcard. */
function namesFolder({ literals }: Loader, folder: string): boolean {
  const name = posix.basename(folder);
  const lastNames = literals.map((literal) => posix.basename(literal.replace(/\/\*.*/, '')));
  return name !== '' && lastNames.includes(name);
}

function endsWithPath(path: string, tail: string): boolean {
  return `/${path}`.endsWith(`/${tail}`);
}

function withoutEnding(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}
