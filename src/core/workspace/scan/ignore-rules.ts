import { readFile } from 'node:fs/promises';
import ignore, { type Ignore } from 'ignore';
import { statsOf } from '../disk/files';
import { childOf, onDisk, parentsOf } from '../disk/names';
import { TEMPORARY_ENDING } from '../disk/write';

/** Never source, so left out even where no .gitignore says so, unless git tracks them. */
export const ALWAYS_IGNORED = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.venv',
  '.tox',
  '.nox',
  '.gradle',
  '.DS_Store',
  '.git',
  '.hg',
  '.svn',
  '.jj',
  `*${TEMPORARY_ENDING}`,
];
/**
 * A folder with one of these is a virtual environment or a cache, such as cargo's target, whatever
 * its name.
 */
export const FOLDER_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

const matcher = (patterns: string | string[]): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);

export function isAlwaysIgnored(path: string): boolean {
  return (
    path.endsWith(TEMPORARY_ENDING) || path.split('/').some((name) => ALWAYS_IGNORED.includes(name))
  );
}

/** `base` is the folder where the search ends: empty, or ending in a slash. */
export async function isInMarkedFolder(root: string, base: string, path: string): Promise<boolean> {
  const folders = parentsOf(path).filter((folder) => folder.length > base.length);
  const marks = folders.flatMap((folder) =>
    FOLDER_MARKS.map((mark) => statsOf(onDisk(root, childOf(folder, mark)))),
  );
  return (await Promise.all(marks)).some(Boolean);
}

/** The .gitignore files that apply in one folder, for where there is no git to ask. */
export class IgnoreRules {
  /** The deepest comes first, as it has the last word. */
  constructor(
    private readonly root: string,
    private readonly files: { folder: string; rules: Ignore }[] = [],
  ) {}

  /** These rules, and those of that folder's own file. */
  async enter(folder: string): Promise<IgnoreRules> {
    const file = onDisk(this.root, childOf(folder, '.gitignore'));
    if (!(await statsOf(file))?.isFile()) return this;
    const text = await readFile(file, 'utf8').catch(() => '');
    return new IgnoreRules(this.root, [{ folder, rules: matcher(text) }, ...this.files]);
  }

  /** For an entry of the folder that was entered last. */
  excludes(path: string, isFolder: boolean): boolean {
    for (const { folder, rules } of this.files) {
      const { ignored, unignored } = rules.test(
        path.slice(folder ? folder.length + 1 : 0) + (isFolder ? '/' : ''),
      );
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** For any path below `base`. A folder's path ends in a slash. */
  async excludesBelow(base: string, path: string): Promise<boolean> {
    let rules = await this.enter(base.slice(0, -1));
    const folders = parentsOf(path).filter((parent) => parent.length > base.length);
    for (const folder of folders.reverse()) {
      if (rules.excludes(folder, true)) return true;
      rules = await rules.enter(folder);
    }
    return !path.endsWith('/') && rules.excludes(path, false);
  }
}
