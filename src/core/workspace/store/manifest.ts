import { setImmediate } from 'node:timers/promises';
import { sameVersion, type FileChange, type FileVersion } from '../../domain/files';
import { decodeNames, encodeNames } from '../disk/names';

export const BUCKETS = 128;
const PAGE_CHARACTERS = 1000;
const LETTERS = { file: 'f', executable: 'x', link: 'l' } as const;

/**
 * The version of every file, immutable. Paths are spread over a fixed number of buckets, so a
 * change rebuilds one bucket and shares the rest. A bucket is one string of sorted records, which
 * takes a fifth of the memory of a Map. A record is NUL, path, NUL, slash, mode letter, hash; no
 * path starts with a slash, so a search cannot mistake one for the other.
 */
export class Manifest {
  static readonly EMPTY = new Manifest(Array.from({ length: BUCKETS }, () => ''));

  constructor(readonly buckets: readonly string[]) {}

  get(path: string): FileVersion | null {
    const bucket = this.buckets[bucketOf(path)] ?? '';
    const { start, end } = locate(bucket, path);
    return start === end ? null : parseVersion(bucket.slice(start + path.length + 2, end));
  }

  /** `null` removes a file. */
  with(files: Iterable<readonly [string, FileVersion | null]>): Manifest {
    const byBucket = new Map<number, Map<string, FileVersion | null>>();
    for (const [path, version] of files) {
      const index = bucketOf(path);
      const changes = byBucket.get(index) ?? new Map<string, FileVersion | null>();
      changes.set(path, version);
      byBucket.set(index, changes);
    }
    return new Manifest(
      this.buckets.map((bucket, index) => {
        const changes = byBucket.get(index);
        return changes ? rebuild(bucket, changes) : bucket;
      }),
    );
  }

  /** In no useful order. */
  *entries(): Generator<[string, FileVersion]> {
    for (const bucket of this.buckets) yield* parse(bucket);
  }

  /** All entries in portions, between which the event loop gets a turn. */
  async *portions(): AsyncGenerator<Iterable<[string, FileVersion]>> {
    for (const bucket of this.buckets) {
      yield parse(bucket);
      if (bucket.length > PAGE_CHARACTERS) await setImmediate();
    }
  }

  /** Sorted. */
  paths(): string[] {
    const paths: string[] = [];
    for (const bucket of this.buckets) {
      const fields = bucket.split('\0');
      for (let at = 1; at < fields.length; at += 2) paths.push(fields[at] ?? '');
    }
    return paths.sort();
  }

  /** Up to that many files from all over. */
  sample(count: number): [string, FileVersion][] {
    const buckets = this.buckets.filter((bucket) => bucket !== '').slice(0, count);
    return buckets.flatMap((bucket) => [...parse(bucket.split('\0', 3).join('\0'))]);
  }

  /** Sorted by path. */
  changesTo(other: Manifest): FileChange[] {
    const changes = this.buckets.flatMap((bucket, index) =>
      compare(bucket, other.buckets[index] ?? ''),
    );
    return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}

/**
 * Takes each path once, and is fastest if they come sorted. It gathers outside the heap, which a
 * long listing would inflate.
 */
export class ManifestBuilder {
  readonly #buckets = Array.from({ length: BUCKETS }, () => ({
    pending: '',
    pages: [] as Buffer[],
  }));
  readonly #unsorted = new Map<string, FileVersion>();
  #lastPath = '';

  add(path: string, version: FileVersion): void {
    const bucket = this.#buckets[bucketOf(path)];
    if (!bucket || path < this.#lastPath) {
      this.#unsorted.set(path, version);
      return;
    }
    this.#lastPath = path;
    bucket.pending += recordOf(path, version);
    if (bucket.pending.length < PAGE_CHARACTERS) return;
    bucket.pages.push(encodeNames(bucket.pending));
    bucket.pending = '';
  }

  build(): Manifest {
    const buckets = this.#buckets.map(({ pages, pending }) =>
      decodeNames(Buffer.concat([...pages.splice(0), encodeNames(pending)])),
    );
    return new Manifest(buckets).with(this.#unsorted);
  }
}

/** FNV-1a, folded. It is part of every snapshot's id, so it must not change. */
function bucketOf(path: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return ((hash >>> 16) ^ hash) & (BUCKETS - 1);
}

function recordOf(path: string, { mode, hash }: FileVersion): string {
  return `\0${path}\0/${LETTERS[mode]}${hash}`;
}

function parseVersion(text: string): FileVersion {
  const hash = text.slice(2);
  if (text[1] === LETTERS.file) return { hash, mode: 'file' };
  return { hash, mode: text[1] === LETTERS.link ? 'link' : 'executable' };
}

function* parse(bucket: string): Generator<[string, FileVersion]> {
  const fields = bucket.split('\0');
  for (let at = 1; at < fields.length; at += 2) {
    yield [fields[at] ?? '', parseVersion(fields[at + 1] ?? '')];
  }
}

/**
 * Bisects for the record of that path. If there is none, the span is empty and lies where the
 * record would go.
 */
function locate(bucket: string, path: string): { start: number; end: number } {
  let low = 0;
  let high = bucket.length;
  while (low < high) {
    let start = bucket.lastIndexOf('\0', (low + high) >>> 1);
    if (bucket[start + 1] === '/') start = bucket.lastIndexOf('\0', start - 1);
    const pathEnd = bucket.indexOf('\0', start + 1);
    const next = bucket.indexOf('\0', pathEnd + 1);
    const end = next < 0 ? bucket.length : next;
    const found = bucket.slice(start + 1, pathEnd);
    if (found === path) return { start, end };
    if (found < path) low = end;
    else high = start;
  }
  return { start: low, end: low };
}

function rebuild(bucket: string, changes: Map<string, FileVersion | null>): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const path of [...changes.keys()].sort()) {
    const { start, end } = locate(bucket, path);
    const version = changes.get(path);
    const record = version ? recordOf(path, version) : '';
    if (record === bucket.slice(start, end)) continue;
    pieces.push(bucket.slice(copied, start), record);
    copied = end;
  }
  return pieces.length === 0 ? bucket : [...pieces, bucket.slice(copied)].join('');
}

function compare(from: string, to: string): FileChange[] {
  if (from === to) return [];
  const remaining = new Map(parse(from));
  const changes: FileChange[] = [];
  for (const [path, after] of parse(to)) {
    const before = remaining.get(path) ?? null;
    remaining.delete(path);
    if (!sameVersion(before, after)) changes.push({ path, before, after });
  }
  for (const [path, before] of remaining) changes.push({ path, before, after: null });
  return changes;
}
