import { dirname, join, sep } from 'node:path';
import { Refusal } from '../domain/errors';
import { pathWithin } from '../util/paths';
import { regularFilesAt } from './disk/list';
import { readWhole } from './disk/read';
import { refuseUnsafe } from './disk/resolve';
import { findRipgrep } from './search/ripgrep';
import { searchFiles } from './search/search';
import type { Readable, SearchRequest, SearchResult } from './types';

/** A folder of installed code outside the workspace. Its paths are absolute, with forward slashes. */
export class InstalledFolder implements Readable {
  constructor(
    private readonly folder: string,
    private readonly appRoot: string | undefined,
  ) {}

  async filesAt(path: string): Promise<string[]> {
    const files = await regularFilesAt(dirname(this.folder), this.#relative(path));
    return files.map((file) => this.#absolute(file));
  }

  async read(path: string): ReturnType<Readable['read']> {
    return readWhole(dirname(this.folder), this.#relative(path));
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    const files = (request.files ?? []).map((file) => this.#relative(file));
    const ripgrep = await findRipgrep(this.appRoot);
    const { matches, more } = await searchFiles(dirname(this.folder), files, request, ripgrep);
    return { matches: matches.map((each) => ({ ...each, path: this.#absolute(each.path) })), more };
  }

  /** From the folder above, so that no path is empty. */
  #relative(path: string): string {
    const relative = pathWithin(dirname(this.folder), path);
    if (relative === undefined || pathWithin(this.folder, path) === undefined) {
      throw new Refusal(`${path} is outside ${this.folder}.`, 'Name a file of that package.');
    }
    refuseUnsafe(relative);
    return relative;
  }

  #absolute(path: string): string {
    return join(dirname(this.folder), path).replaceAll(sep, '/');
  }
}
