import { dirname, join } from 'node:path';
import { pathWithin } from '../../util/paths';

/** Something in the copy that is no part of the snapshot. Paths in it are absolute. */
export type Extra =
  | { kind: 'folder' }
  | { kind: 'text'; text: string }
  | { kind: 'copy'; source: string; signature: string }
  | { kind: 'link'; target: string }
  /** A folder that `PackageMirror` fills. */
  | { kind: 'packages' };

/** By place, which is a path within the temporary folder. */
export type Extras = Map<string, Extra>;

/** A real file or folder, and the place of its counterpart. */
export interface Counterpart {
  source: string;
  place: string;
}

interface RealFolders {
  /** The folder that the temporary one stands for. */
  base: string;
  top: string;
  root: string;
}

/**
 * Where things go. The repository and the folders beside it keep their names and their ways to each
 * other, so that a relative path leads to the same in the copy.
 */
export class Layout {
  readonly base: string;
  readonly top: string;
  readonly root: string;
  readonly topPlace: string;
  readonly rootPlace: string;

  constructor(
    readonly temporary: string,
    { base, top, root }: RealFolders,
  ) {
    this.base = base;
    this.top = top;
    this.root = root;
    const way = pathWithin(top, root);
    this.topPlace = top === base ? 'root' : (pathWithin(base, top) ?? 'root');
    this.rootPlace = way ? `${this.topPlace}/${way}` : this.topPlace;
  }

  /** Where a path that is outside the repository would go. Undefined above the base. */
  placeBeside(absolute: string): string | undefined {
    return pathWithin(this.base, absolute);
  }

  pathOf(place: string): string {
    return join(this.temporary, place);
  }
}

export function holds(folder: string, absolute: string): boolean {
  return pathWithin(folder, absolute) !== undefined;
}

/** The nearest folder that is above all of these. */
export function folderAbove(first: string, others: string[]): string {
  let base = dirname(first);
  for (const other of others) {
    while (!holds(base, dirname(other)) && base !== dirname(base)) base = dirname(base);
  }
  return base;
}
