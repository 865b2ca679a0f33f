import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type HookSettings, NAME_SEPARATOR } from './protocol';

const INDEX_FILE = /(^|[\\/])(index|all|run|main)\.[cm]?[jt]s$/;
const BUILD_FOLDER = /^\.?(dist|build|out|lib|tmp|compiled)([-_.]\w+)?$/;
const DECLARES_TESTS =
  /(?<![.\w])(describe|context|suite|it|specify|test|tape)(\.\w+)?\s*\(\s*['"`\w]|\b(t|tap)\.test\(/;
const SETS_UP_OTHERS =
  /^((before|after)(Each|All)?\(|global(This)?\.\w+\s*=|chai\.(use|should)\()/m;

/** Which files and tests this run is for. */
export class Selection {
  readonly isNarrowed: boolean;
  private readonly files: Set<string> | undefined;
  private readonly stems: Set<string>;
  private readonly known = new Map<string, string>();

  constructor(private readonly settings: HookSettings) {
    this.files = settings.files && new Set(settings.files);
    this.stems = new Set(settings.files?.map(stemOf));
    this.isNarrowed = settings.files !== undefined || settings.filter !== undefined;
  }

  /** Relative to the root. A compiled test goes by the name of its TypeScript source, which is the file that people change. */
  nameOf(file: string): string {
    const name =
      this.known.get(file) ??
      this.sourceOf(relative(this.settings.root, realPath(file)).split(sep).join('/'));
    this.known.set(file, name);
    return name;
  }

  isOwn(file: string): boolean {
    return !/^\.\.\/|(^|\/)node_modules\/|^\w:/.test(this.nameOf(file));
  }

  hasFile(file: string): boolean {
    return this.files?.has(this.nameOf(file)) ?? true;
  }

  /** Where files share a process, one that only sets things up is loaded for the sake of the others. */
  needsLoading(file: string): boolean {
    if (this.needsRunning(file)) return true;
    const text = textOf(file);
    return !DECLARES_TESTS.test(text) || SETS_UP_OTHERS.test(text);
  }

  /** It is selected, or it loads a file that is. */
  needsRunning(file: string): boolean {
    if (this.hasFile(file) || gathersFiles(file)) return true;
    const imported = [...textOf(file).matchAll(/['"](\.\.?\/[^'"\n]*)['"]/g)].map(([, path = '']) =>
      posix.join(this.nameOf(file), '..', path),
    );
    return imported.some((path) => this.stems.has(stemOf(path)));
  }

  hasName(name: string): boolean {
    const { names, filter } = this.settings;
    if (filter !== undefined) return name.toLowerCase().includes(filter.toLowerCase());
    return (
      names?.some((wanted) => wanted === name || wanted.startsWith(name + NAME_SEPARATOR)) ?? true
    );
  }

  /** For runners that match a pattern against the full name, with or without separators. */
  namePattern(): string | undefined {
    const { names, filter } = this.settings;
    const loosely = (name: string): string =>
      name.split(NAME_SEPARATOR).map(escapePattern).join('(?: > | )');
    return filter === undefined ? names && `(?:${names.map(loosely).join('|')})$` : loosely(filter);
  }

  private sourceOf(name: string): string {
    const parts = name.replace(/\.([cm]?)js$/, '.$1ts').split('/');
    if (parts.join('/') === name || parts.includes('node_modules')) return name;
    const built = parts.findIndex((part) => BUILD_FOLDER.test(part));
    const moved =
      built < 0
        ? []
        : [[], ['src'], ['test']].map((folder) => [
            ...parts.slice(0, built),
            ...folder,
            ...parts.slice(built + 1),
          ]);
    return (
      [parts, ...moved]
        .map((path) => path.join('/'))
        .find((path) => existsSync(join(this.settings.root, path))) ?? name
    );
  }
}

function stemOf(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$/, '');
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function realPath(file: string): string {
  const path = file.startsWith('file:') ? fileURLToPath(file) : resolve(file);
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** It has no tests of its own, and loads the files that have. */
export function gathersFiles(file: string): boolean {
  const text = textOf(file);
  return (
    !DECLARES_TESTS.test(text) &&
    (INDEX_FILE.test(file) || /\b(readdirSync|glob(\.s|S)ync)\(/.test(text))
  );
}

export function declaresTests(file: string): boolean {
  return DECLARES_TESTS.test(textOf(file));
}
