import { posix } from 'node:path';

export type ReadFile = (path: string) => Promise<Buffer | null>;

export interface EditedFile {
  path: string;
  /** Null deletes the file. */
  bytes: Buffer | null;
  /** Where a moved file was. That path has an entry of its own, which deletes it. */
  movedFrom?: string;
  /** The diff deletes the file without quoting it, and puts another in its place. */
  replaces?: true;
}

/** The files as the parts of a diff so far would leave them. Each is read once. */
export class PendingFiles {
  private readonly originals = new Map<string, Buffer | null>();
  private readonly edited = new Map<string, EditedFile>();
  private readonly discarded = new Set<string>();

  constructor(private readonly readFile: ReadFile) {}

  async read(name: string): Promise<Buffer | null> {
    const path = posix.normalize(name);
    if (!this.originals.has(path)) this.originals.set(path, await this.readFile(path));
    const edited = this.edited.get(path);
    return edited ? edited.bytes : (this.originals.get(path) ?? null);
  }

  isEdited(name: string): boolean {
    return this.edited.has(posix.normalize(name));
  }

  write(name: string, bytes: Buffer | null): void {
    const path = posix.normalize(name);
    this.put(path, bytes, this.edited.get(path)?.movedFrom);
  }

  /** A file that moves more than once keeps its first path, which alone is on disk. */
  move(from: string, to: string, bytes: Buffer | null): void {
    const path = posix.normalize(from);
    const origin = this.edited.get(path)?.movedFrom ?? path;
    this.write(path, null);
    this.put(posix.normalize(to), bytes, origin);
  }

  private put(path: string, bytes: Buffer | null, movedFrom: string | undefined): void {
    const file: EditedFile = { path, bytes };
    if (movedFrom !== undefined && bytes !== null) file.movedFrom = movedFrom;
    if (this.discarded.has(path) && bytes !== null) file.replaces = true;
    this.edited.set(path, file);
  }

  /** Deletes a file whose text the diff does not quote. */
  discard(name: string): void {
    this.discarded.add(posix.normalize(name));
    this.write(name, null);
  }

  changes(): EditedFile[] {
    return [...this.edited.values()].filter(
      ({ path, bytes }) => !sameBytes(this.originals.get(path) ?? null, bytes),
    );
  }
}

/** Null means that there is no such file. */
export function sameBytes(a: Buffer | null, b: Buffer | null): boolean {
  return a && b ? a.equals(b) : a === b;
}
