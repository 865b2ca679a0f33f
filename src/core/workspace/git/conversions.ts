import { forEachLimited } from '../../util/concurrency';
import { hashOf, inspect, statsOf } from '../disk/files';
import { type DiskPath, onDisk } from '../disk/names';
import type { Manifest } from '../store/manifest';
import { blobSizes } from './blobs';
import type { IndexListing } from './index-file';
import type { Repository } from './repository';

/** These can change a file and keep its size. */
const REWRITING = ['filter', 'working-tree-encoding'];
const RESIZING = ['text', 'eol', 'crlf', 'ident'];
const SIZE_THEN_NEXT_ENTRY = /^(?: {2}ctime:[^]*?size: (\d+)[^\n]*\n)?(?:\d{6} (\w+) \d\t([^]+))?$/;
const SIZES_AT_ONCE = 5000;
const SAMPLED_FILES = 16;
const LARGEST_SAMPLED_BYTES = 256 * 1024;

/**
 * The files whose bytes on disk were not those of their blob when git last looked, relative to the
 * repository's folder. The index has the size on disk, so a change of line ends shows without
 * reading any file.
 */
export async function findConverted(
  repository: Repository,
  base: string,
  index: Promise<IndexListing>,
): Promise<string[]> {
  if (!repository.isOff('core.autocrlf', 'false')) return compareSizes(repository, []);
  const [byAttributes, sampled] = await Promise.all([
    compareSizes(repository, [...REWRITING, ...RESIZING]),
    index.then(({ manifest }) => convertedInSample(repository, base, manifest)),
  ]);
  return sampled.every((name) => byAttributes.includes(name))
    ? byAttributes
    : compareSizes(repository, []);
}

/** The setting that converted a checkout may be gone by now. A few files are read to catch that. */
async function convertedInSample(
  repository: Repository,
  base: string,
  index: Manifest,
): Promise<string[]> {
  const converted: string[] = [];
  await forEachLimited(index.sample(SAMPLED_FILES), async ([path, { hash }]) => {
    const name = path.slice(base.length);
    if (await gainedCarriageReturns(onDisk(repository.folder, name), hash)) converted.push(name);
  });
  return converted;
}

async function gainedCarriageReturns(file: DiskPath, blobHash: string): Promise<boolean> {
  const stats = await statsOf(file);
  if (!stats || stats.size > LARGEST_SAMPLED_BYTES) return false;
  const bytes = (await inspect(file, stats))?.bytes;
  if (!bytes?.includes('\r\n')) return false;
  const withLineFeeds = bytes.toString('latin1').replaceAll('\r\n', '\n');
  return hashOf(Buffer.from(withLineFeeds, 'latin1')) === blobHash;
}

/** For the files that have one of these attributes, or for all if none is given. */
async function compareSizes(repository: Repository, attributes: string[]): Promise<string[]> {
  const resized: string[] = [];
  let rewritten: string[] | undefined;
  for await (const entries of listSizes(repository, attributes)) {
    const sizes = await blobSizes(
      repository,
      entries.map(({ hash }) => hash),
    );
    for (const [index, { path, size }] of entries.entries()) {
      if (sizes[index] !== size) resized.push(path);
    }
    rewritten ??= await repository.list(['ls-files', '-z', ...havingAny(repository, REWRITING)], {
      cwd: repository.top,
    });
  }
  return [...resized, ...(rewritten ?? [])].map((path) => path.slice(repository.prefix.length));
}

/**
 * Pathspecs, from the top, for the folder's files that have one of these attributes, or for all if
 * none is given. The one that matches nothing keeps git from cutting off a common prefix, which
 * before 2.42 made it miss attributes.
 */
function havingAny(repository: Repository, attributes: string[]): string[] {
  const without =
    attributes.length > 0
      ? [`:(exclude,attr:${attributes.map((name) => `!${name}`).join(' ')})`]
      : [];
  return [
    '--',
    ...(repository.prefix ? [`:(literal)${repository.prefix}`, '.git'] : ['.']),
    ...without,
  ];
}

interface SizedEntry {
  path: string;
  hash: string;
  size: number;
}

async function* listSizes(
  repository: Repository,
  attributes: string[],
): AsyncGenerator<SizedEntry[]> {
  const entries: SizedEntry[] = [];
  const args = ['ls-files', '-z', '--stage', '--debug', ...havingAny(repository, attributes)];
  for await (const batch of repository.batches(args, { cwd: repository.top })) {
    // The lines about an entry follow its NUL, so they open the next record.
    for (const record of batch) {
      const [, size, hash, path] = SIZE_THEN_NEXT_ENTRY.exec(record) ?? [];
      const previous = entries.at(-1);
      if (previous) previous.size = Number(size);
      if (entries.length >= SIZES_AT_ONCE) yield entries.splice(0);
      if (hash !== undefined && path !== undefined) entries.push({ path, hash, size: NaN });
    }
  }
  if (entries.length > 0) yield entries;
}

export type Conversion = 'none' | 'lfs' | 'other';

/**
 * What a checkout would do to each of these paths, which are relative to the repository's folder.
 */
export async function conversionsOnCheckout(
  repository: Repository,
  paths: string[],
): Promise<Conversion[]> {
  const names = ['filter', 'working-tree-encoding', 'ident', 'eol'];
  const fields = await repository.list(['check-attr', '-z', '--stdin', ...names], {
    input: paths.join('\0'),
  });
  const nativeCrlf = process.platform === 'win32' || repository.setting('core.eol') === 'crlf';
  const mayAddCr =
    nativeCrlf ||
    (!repository.isOff('core.autocrlf', 'false') &&
      repository.setting('core.autocrlf') !== 'input');
  return paths.map((_, index) => {
    // Three fields an answer: path, attribute, value.
    const values = names.map(
      (__, offset) => fields[(index * names.length + offset) * 3 + 2] ?? 'unspecified',
    );
    if (values[0] === 'lfs') return 'lfs';
    return mayAddCr || values.some((value) => !['unspecified', 'unset', 'lf'].includes(value))
      ? 'other'
      : 'none';
  });
}
