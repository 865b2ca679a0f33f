// The rules that a project writes for agents: a folder's AGENTS.md, and the files that it imports.
import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { decodeText, readable } from '../edits';
import { isSecret } from '../policy';
import { pathWithin } from '../util/paths';
import { printableName, quoted } from '../util/wording';
import { importsIn } from './rule-imports';

/** The first that a folder has counts. */
const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MOST_FILES = 50;
const MOST_BYTES = 2 ** 20;
const MISSING = 'there is no such file';
const OUTSIDE = 'it is outside the repository';

export interface RulesPlace {
  /** The workspace, from which files are named. */
  root: string;
  /** The repository's top, or else the workspace. Nothing outside it is read. */
  top: string;
  encodingOf(path: string): string | undefined;
}

export interface Rules {
  /** One for each file, with its name. */
  sections: string[];
  /** A sentence for each file that was skipped. */
  faults: string[];
}

type Reading = { real: string; text: string } | { fault: string };

/** The rules of these absolute folders, in their order. No file comes twice. */
export async function readRules(place: RulesPlace, folders: string[]): Promise<Rules> {
  const reader = new RulesReader(place);
  for (const folder of folders) await reader.addFolder(folder);
  return reader;
}

class RulesReader implements Rules {
  readonly sections: string[] = [];
  readonly faults: string[] = [];
  readonly #seen = new Set<string>();

  constructor(private readonly place: RulesPlace) {}

  async addFolder(folder: string): Promise<void> {
    for (const file of RULE_FILES.map((name) => join(folder, name))) {
      const reading = await this.#read(file);
      if ('fault' in reading) {
        if (reading.fault === MISSING) continue;
        this.faults.push(`${quoted(this.#nameOf(file))} was skipped: ${reading.fault}.`);
      } else if (reading.text !== '') {
        return this.#add(reading.real, reading.text, []);
      }
    }
  }

  /** `importers` are the files through which this one was reached. */
  async #add(file: string, text: string, importers: string[]): Promise<void> {
    if (this.#seen.has(file)) return;
    this.#seen.add(file);
    const name = this.#nameOf(file);
    this.sections.push(`From ${printableName(name)}:\n${text}`);

    const chain = [...importers, file];
    for (const { path, looksLikeFile } of importsIn(text)) {
      const skip = (why: string): void => {
        this.faults.push(`The import of ${quoted(path)} in ${quoted(name)} was skipped: ${why}.`);
      };
      const reading = await this.#readImport(file, path);
      if ('fault' in reading) {
        const isAbsent = reading.fault === MISSING || reading.fault === OUTSIDE;
        if (looksLikeFile || !isAbsent) skip(reading.fault);
      } else if (chain.includes(reading.real)) {
        skip('that file would import itself');
      } else if (this.#seen.size >= MOST_FILES) {
        return skip(`rules can have at most ${MOST_FILES} files`);
      } else {
        await this.#add(reading.real, reading.text, chain);
      }
    }
  }

  async #readImport(importer: string, path: string): Promise<Reading> {
    if (path.startsWith('~/')) return { fault: OUTSIDE };
    return this.#read(resolve(dirname(importer), path));
  }

  async #read(file: string): Promise<Reading> {
    // A link could lead to a secret, or out of the repository.
    const real = await realpath(file).catch(() => file);
    const fault = this.#objectTo(file) ?? this.#objectTo(real);
    if (fault) return { fault };
    const stats = await stat(real).catch(() => undefined);
    if (!stats?.isFile()) return { fault: MISSING };
    if (stats.size > MOST_BYTES) return { fault: 'it is larger than 1 MiB' };

    const bytes = await readFile(real).catch(() => undefined);
    const text = bytes && decodeText(bytes, this.place.encodingOf(this.#nameOf(real)));
    if (text === undefined) return { fault: 'it cannot be read as text' };
    return { real, text: readable(text).replaceAll('\r\n', '\n').trim() };
  }

  #objectTo(file: string): string | undefined {
    const path = pathWithin(this.place.top, file);
    if (path === undefined) return OUTSIDE;
    const isInGit = path.toLowerCase().split('/').includes('.git');
    return isInGit || isSecret(path) ? 'it may hold secrets' : undefined;
  }

  #nameOf(file: string): string {
    return relative(this.place.root, file).replaceAll(sep, '/');
  }
}
