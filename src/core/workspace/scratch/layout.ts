import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { childOf } from '../disk/names';
import { pathWithin } from '../../util/paths';

/** Something in the copy that is no part of the snapshot. Paths in it are absolute. */
export type Extra =
  | { kind: 'folder' }
  | { kind: 'text'; text: string }
  | { kind: 'copy'; source: string; signature: string }
  | { kind: 'link'; target: string };

/** By path within the temporary folder. */
export type Extras = Map<string, Extra>;

/**
 * Where things go. The temporary folder holds a copy of the repository's top, and in that the
 * workspace, under their own names.
 */
export class Layout {
  /** These two are paths within the temporary folder. */
  readonly topPlace: string;
  readonly rootPlace: string;

  constructor(
    readonly temporary: string,
    readonly top: string,
    readonly root: string,
  ) {
    this.topPlace = basename(top) || 'root';
    this.rootPlace = this.placeOf(root) ?? this.topPlace;
  }

  /** Undefined for a path that has no counterpart in the copy. */
  placeOf(absolute: string): string | undefined {
    const path = pathWithin(this.top, absolute);
    if (path === undefined) return undefined;
    return path === '' ? this.topPlace : childOf(this.topPlace, path);
  }

  /** That path's counterpart in the copy, or else the path itself. */
  retarget(absolute: string): string {
    const place = this.placeOf(absolute);
    return place === undefined ? absolute : join(this.temporary, place);
  }

  /**
   * What a link of the snapshot must say in the copy, so that it leads neither back to the
   * workspace nor to nothing.
   */
  async linkText(path: string, text: string): Promise<string> {
    const target = resolve(dirname(join(this.root, path)), text);
    if (this.placeOf(target) !== undefined) return isAbsolute(text) ? this.retarget(target) : text;
    const real = await realpath(target).catch(() => target);
    return this.placeOf(real) === undefined ? target : this.retarget(real);
  }
}
