// Tests load ignored code that no snapshot holds, so evidence is keyed by that code too.
import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { matchesAny } from '../../policy';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, hashOfFile, ifReachable, signatureOf, statsOf } from '../disk/files';
import { ignoredEntriesOf } from '../ignored-files';
import { isAlwaysIgnored } from '../scan/ignore-rules';
import type { Scan } from '../scan/scanner';
import { mayMatchBelow } from './carry-globs';
import { scriptSourcesOf } from './feeds';
import { mostOfFolder } from './ignored-inputs';
import {
  isBuildFolder,
  isBuiltFile,
  isCacheOrLog,
  isCode,
  isGenerated,
  isInstalledFolder,
  isScriptAmongSource,
} from './kinds';
import { ANY_SIZE, filesOfTree, MIB } from './tree';

/** Larger files count by their size and time. */
const MOST_BYTES_READ = 8 * MIB;
const VARIABLES_FILE = /^\.env(\.|$)/;
/** Tests write files for their own use there, under new names each time. */
const TEMPORARY_FOLDER = /^\.?te?mp([-_.\d].*)?$/;

/**
 * Generated and other ignored code, `.env` files, and what `carry` names. Other data is left out,
 * since tests rewrite it. Files count by their bytes, so generating the same again changes nothing.
 */
export class CarriedCode {
  /** By path. */
  readonly #known = new Map<string, { signature: string; mark: string }>();

  constructor(private readonly root: string) {}

  /** Empty where there is none. */
  async hash(scan: Scan, carry: string[]): Promise<string> {
    const paths = new Set<string>();
    for (const entry of (await Promise.all(scan.areas.map(ignoredEntriesOf))).flat()) {
      const files = entry.endsWith('/') ? await this.#filesIn(entry, carry) : [entry];
      for (const path of files) {
        if (matchesAny(path, carry) || isLoadedCode(path, scan)) paths.add(path);
      }
    }
    if (paths.size === 0) return '';

    const lines: string[] = [];
    await forEachLimited(paths, async (path) => {
      lines.push(`${path} ${await this.#markOf(path)}`);
    });
    return createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 32);
  }

  /** `entry` ends in a slash. */
  async #filesIn(entry: string, carry: string[]): Promise<string[]> {
    const path = entry.slice(0, -1);
    const folder = join(this.root, path);
    const isNamedBelow = carry.some((glob) => mayMatchBelow(glob, path));
    const holdsNoInput = [isScratch, isBuildFolder].some((test) => test(posix.basename(path)));
    if (isAlwaysIgnored(path) || (holdsNoInput && !isNamedBelow)) return [];
    const names = (await entriesOf(folder)).map(({ name }) => name);
    if (isInstalledFolder(folder, names) || names.includes('CACHEDIR.TAG')) return [];

    const files = isNamedBelow
      ? await filesOfTree(folder, ANY_SIZE, isAlwaysIgnored)
      : await filesOfTree(folder, mostOfFolder(path), isScratch);
    const isOutput = (inner: string): boolean =>
      posix.dirname(inner).split('/').some(isBuildFolder) && !matchesAny(entry + inner, carry);
    return (files ?? []).filter((file) => !isOutput(file.path)).map((file) => entry + file.path);
  }

  async #markOf(path: string): Promise<string> {
    const file = join(this.root, path);
    const stats = await statsOf(file);
    if (!stats?.isFile()) return '';
    if (stats.size > MOST_BYTES_READ) return `${stats.size} ${stats.mtimeMs}`;
    const signature = signatureOf(stats);
    const known = this.#known.get(path);
    if (known?.signature === signature) return known.mark;
    const mark = (await ifReachable(hashOfFile(file, stats.size))) ?? '';
    this.#known.set(path, { signature, mark });
    return mark;
  }
}

function isScratch(name: string): boolean {
  return isCacheOrLog(name) || TEMPORARY_FOLDER.test(name) || isAlwaysIgnored(name);
}

function isLoadedCode(path: string, { manifest }: Scan): boolean {
  const name = posix.basename(path);
  const isCompiled = scriptSourcesOf(path).some((source) => manifest.get(source) !== null);
  if (isCompiled || isCacheOrLog(name)) return false;
  if (isGenerated(path) || isScriptAmongSource(path)) return true;
  return VARIABLES_FILE.test(name) || (isCode(name) && !isBuiltFile(name));
}
