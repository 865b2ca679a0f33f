import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { ancestorsOf } from '../../project';
import { pathWithin } from '../../util/paths';
import { ifReachable } from '../disk/files';
import { enclosingProject } from './beside';
import { type Counterpart, holds, type Layout } from './layout';

/** Holds the linked folders that are too far away to keep their relative path. */
const FAR_FOLDERS = '.proofloop-linked';
const REGEXP_SYNTAX = /[\\^$.*+?()[\]{}|]/g;

/** Knows which real folders the copy has, and keeps each link of the copy from leading to one. */
export class Links {
  /** Folders that a link leads to, and that are still to be collected. */
  readonly wanted: Counterpart[] = [];
  /** The innermost come first. */
  readonly #copied: Counterpart[] = [];

  constructor(private readonly layout: Layout) {
    this.addCopied({ source: layout.top, place: layout.topPlace });
  }

  addCopied(folder: Counterpart): void {
    this.#copied.push(folder);
    this.#copied.sort((a, b) => b.source.length - a.source.length);
  }

  /** The absolute path of the counterpart, if the copy has one. */
  inCopy(absolute: string): string | undefined {
    for (const { source, place } of this.#copied) {
      const way = pathWithin(source, absolute);
      if (way !== undefined) return join(this.layout.temporary, place, way);
    }
    return undefined;
  }

  /** What a link must say in the copy. Only one to a file elsewhere still leads out of it. */
  async textFor({ source, place }: Counterpart, text: string): Promise<string> {
    const target = resolve(dirname(source), text);
    const counterpart = this.inCopy(target);
    if (counterpart !== undefined) {
      const leadsThere = resolve(dirname(this.layout.pathOf(place)), text) === counterpart;
      return leadsThere && !isAbsolute(text) ? text : counterpart;
    }
    const real = await realpath(target).catch(() => target);
    const isFolder = (await ifReachable(stat(real)))?.isDirectory();
    return this.inCopy(real) ?? (isFolder ? this.#want(real) : target);
  }

  /** For scripts and records in which an installer wrote down where the project is. */
  retargetPathsIn(text: string): string {
    const sources = this.#copied.map(({ source }) => source.replace(REGEXP_SYNTAX, '\\$&'));
    const wholePath = new RegExp(`(?<![\\w.-])(${sources.join('|')})(?![\\w.-])`, 'g');
    return text.replace(wholePath, (source) => this.inCopy(source) ?? source);
  }

  async #want(folder: string): Promise<string> {
    const { layout } = this;
    if (holds(folder, layout.top) || holds(folder, layout.temporary)) {
      return layout.pathOf(layout.placeBeside(folder) ?? '');
    }
    // An installed package finds its dependencies beside it.
    const packages = ancestorsOf(folder).find((above) => basename(above) === 'node_modules');
    const source = packages ?? (await enclosingProject(folder, layout.top));
    if (this.inCopy(source) === undefined) {
      const wanted = { source, place: layout.placeBeside(source) ?? farPlaceOf(source) };
      this.addCopied(wanted);
      this.wanted.push(wanted);
    }
    return this.inCopy(folder) ?? layout.temporary;
  }
}

function farPlaceOf(folder: string): string {
  const name = createHash('sha256').update(folder).digest('hex').slice(0, 8);
  return `${FAR_FOLDERS}/${name}/${basename(folder)}`;
}
