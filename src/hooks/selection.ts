import { existsSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { type HookSettings, NAME_SEPARATOR } from './protocol';
import {
  gathersFiles,
  mayBeCompiledFrom,
  maySetUpOthers,
  realPath,
  relativePathsIn,
} from './test-files';

const BUILD_FOLDER = /^\.?(dist|build|out|lib|tmp|compiled)([-_.]\w+)?$/;
/** Above the root, installed, or on another drive. */
const FOREIGN_PATH = /^\.\.\/|(^|\/)node_modules\/|^\w:/;
const JAVASCRIPT_EXTENSION = /\.([cm]?)js$/;
const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;
const SPECIAL_IN_PATTERN = /[\\^$.*+?()[\]{}|/]/g;

/** Which files and tests this run is for. */
export class Selection {
  readonly isNarrowed: boolean;
  private readonly files: Set<string> | undefined;
  private readonly stems: Set<string>;
  private readonly fileNames = new Map<string, string>();

  constructor(private readonly settings: HookSettings) {
    this.files = settings.files && new Set(settings.files);
    this.stems = new Set(settings.files?.map(stemOf));
    this.isNarrowed = settings.files !== undefined || settings.filter !== undefined;
  }

  /** From the root. A compiled test goes by its TypeScript source, which people change. */
  nameOf(file: string): string {
    const known = this.fileNames.get(file);
    if (known !== undefined) return known;
    const path = relative(this.settings.root, realPath(file)).replaceAll(sep, '/');
    const name = this.typeScriptSourceOf(path) ?? path;
    this.fileNames.set(file, name);
    return name;
  }

  isOwn(file: string): boolean {
    return !FOREIGN_PATH.test(this.nameOf(file));
  }

  hasFile(file: string): boolean {
    return this.files?.has(this.nameOf(file)) ?? true;
  }

  /** Where files share a process, one that sets things up is loaded for the others' sake. */
  needsLoading(file: string): boolean {
    return this.needsRunning(file) || maySetUpOthers(file);
  }

  /** It is selected, or it loads a file that is. */
  needsRunning(file: string): boolean {
    if (this.hasFile(file) || gathersFiles(file)) return true;
    const folder = posix.dirname(this.nameOf(file));
    return relativePathsIn(file).some((path) => this.stems.has(stemOf(posix.join(folder, path))));
  }

  hasName(name: string): boolean {
    const { names, filter } = this.settings;
    if (filter !== undefined) return name.toLowerCase().includes(filter.toLowerCase());
    if (!names) return true;
    return names.some((wanted) => wanted === name || wanted.startsWith(name + NAME_SEPARATOR));
  }

  /** For runners that match a pattern against the full name, with or without separators. */
  namePattern(): string | undefined {
    const { names, filter } = this.settings;
    if (filter !== undefined) return patternOfName(filter);
    if (!names) return undefined;
    return `(?:${names.map(patternOfName).join('|')})$`;
  }

  private typeScriptSourceOf(path: string): string | undefined {
    if (!JAVASCRIPT_EXTENSION.test(path)) return undefined;
    const parts = path.replace(JAVASCRIPT_EXTENSION, '.$1ts').split('/');
    if (parts.includes('node_modules')) return undefined;
    const { root } = this.settings;
    const beside = parts.join('/');
    if (existsSync(join(root, beside))) {
      return mayBeCompiledFrom(join(root, path), join(root, beside)) ? beside : undefined;
    }
    const built = parts.findIndex((part) => BUILD_FOLDER.test(part));
    if (built === -1) return undefined;
    return ['', 'src', 'test']
      .map((folder) => posix.join(...parts.slice(0, built), folder, ...parts.slice(built + 1)))
      .find((candidate) => existsSync(join(root, candidate)));
  }
}

function stemOf(path: string): string {
  return path.replace(SCRIPT_EXTENSION, '');
}

function patternOfName(name: string): string {
  return name.split(NAME_SEPARATOR).map(escapePattern).join('(?: > | )');
}

/** Slashes too, since Node takes a pattern between two of them. */
export function escapePattern(text: string): string {
  return text.replace(SPECIAL_IN_PATTERN, '\\$&');
}
