// Collects what is outside the workspace. No change touches it, so its ignored output comes along.
import { basename, dirname, join } from 'node:path';
import { matchesAny } from '../../policy';
import { ancestorsOf, findAsync } from '../../project';
import { descend, forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf, type FolderEntry } from '../disk/files';
import { childOf } from '../disk/names';
import { IgnoreRules, isAlwaysIgnored } from '../scan/ignore-rules';
import { type Beside, byFolder, isProject } from './beside';
import { mayMatchBelow } from './carry-globs';
import { type Collector, entryOf } from './collector';
import { isBuildFolder, isCacheOrLog, isInstalledFolder } from './kinds';
import { type Counterpart, holds } from './layout';
import { filesOfTree, MIB, type TreeSize } from './tree';

const LARGEST_FILE_BYTES = 64 * MIB;
const IGNORED_FOLDER: TreeSize = { files: 10_000, bytes: 128 * MIB };
const LINKED_FOLDER: TreeSize = { files: 20_000, bytes: 512 * MIB };

/** A folder on the way down. `path` is relative to where the walk began. */
interface Step extends Counterpart {
  path: string;
  rules: IgnoreRules;
  isIgnored: boolean;
}

/** The rest of the repository, and what the project needs from beside it. */
export async function collectOuterFolders(collector: Collector, beside: Beside): Promise<void> {
  const { layout, links } = collector;
  const counterpartOf = (source: string): Counterpart => ({
    source,
    place: layout.placeBeside(source) ?? basename(source),
  });
  const projects = beside.projects.map(counterpartOf);
  for (const project of projects) links.addCopied(project);
  if (layout.top !== layout.root) projects.push({ source: layout.top, place: layout.topPlace });

  for (const project of projects) await collectFolder(collector, project);
  for (const [cache, names] of byFolder(beside.archives)) {
    await collector.addPackages(counterpartOf(cache), names);
  }
  await collectOuterPackages(collector);
}

/** The folders that links lead to. Each may hold further links. */
export async function collectLinkedFolders(collector: Collector): Promise<void> {
  for (const folder of collector.links.wanted) {
    const { source } = folder;
    if (await holdsPackages(source)) {
      await collector.addPackages(folder);
    } else if ((await isProject(source)) || (await fits(source, LINKED_FOLDER))) {
      await collectFolder(collector, folder);
    } else {
      collector.notCarried.push(`${collector.nameOf(source)}/`);
    }
  }
}

/** What the user named outside the workspace, whatever its size. */
export async function collectCarried(
  collector: Collector,
  starts: string[],
  carry: string[],
): Promise<void> {
  const { layout } = collector;
  await descend(starts, async (source) => {
    const place = layout.placeBeside(source);
    if (place === undefined || source === layout.root || holds(layout.temporary, source)) return [];
    const name = collector.nameOf(source);
    const stats = await statsOf(starts.includes(source) ? `${source}/` : source);
    if (stats?.isDirectory()) {
      if (!carry.some((glob) => mayMatchBelow(glob, name))) return [];
      const entries = (await entriesOf(source)).filter((entry) => entry.name !== '.git');
      return entries.map((entry) => join(source, entry.name));
    }
    if (matchesAny(name, carry)) await addFileOrLink(collector, { source, place });
    return [];
  });
}

async function addFileOrLink(collector: Collector, entry: Counterpart): Promise<void> {
  const stats = await statsOf(entry.source);
  if (stats?.isFile()) await collector.add(entry, 'file');
  if (stats?.isSymbolicLink()) await collector.add(entry, 'link');
}

async function collectFolder(collector: Collector, start: Counterpart): Promise<void> {
  const first: Step = {
    ...start,
    path: '',
    rules: new IgnoreRules(start.source),
    isIgnored: false,
  };
  await descend([first], async (folder) => {
    await collector.add(folder, 'folder');
    const entries = await entriesOf(folder.source);
    const hasRules = entries.some(({ name }) => name === '.gitignore');
    const rules = hasRules ? await folder.rules.enter(folder.path) : folder.rules;
    const below: Step[] = [];
    await forEachLimited(entries, async ({ name, kind }) => {
      const path = childOf(folder.path, name);
      const isIgnored = folder.isIgnored || rules.excludes(path, kind === 'folder');
      const step = { ...entryOf(folder, name), path, rules, isIgnored };
      if (await collectEntry(collector, step, kind, folder)) below.push(step);
    });
    return below;
  });
}

/** Says whether it is a folder to go into. */
async function collectEntry(
  collector: Collector,
  entry: Step,
  kind: FolderEntry['kind'],
  parent: Step,
): Promise<boolean> {
  const { root, temporary } = collector.layout;
  const { source, isIgnored } = entry;
  const name = basename(source);
  if (source === root || source === temporary) return false;
  if (kind === 'folder' && holds(source, root)) return true;
  if (name === 'node_modules' || (kind === 'folder' && (await holdsPackages(source, isIgnored)))) {
    await collector.addPackages(entry);
    return false;
  }
  if (isAlwaysIgnored(name) || (isIgnored && isCacheOrLog(name))) return false;

  const label = collector.nameOf(source) + (kind === 'folder' ? '/' : '');
  if (kind !== 'folder') {
    const isTooLarge = ((await statsOf(source))?.size ?? 0) > LARGEST_FILE_BYTES;
    if (isTooLarge) collector.notCarried.push(label);
    else await collector.add(entry, kind);
    return false;
  }
  if (await statsOf(join(source, 'CACHEDIR.TAG'))) return false;
  if (!isIgnored || parent.isIgnored) return true;

  // The output of a folder above the workspace is made from the workspace too.
  const isOwnOutput = isBuildFolder(name) && holds(parent.source, root);
  if (!isOwnOutput && (await fits(source, IGNORED_FOLDER))) return true;
  if (isOwnOutput) collector.outputLeftOut.push(label);
  collector.notCarried.push(label);
  return false;
}

/** A `vendor` that is not ignored is source. */
async function holdsPackages(folder: string, isIgnored = false): Promise<boolean> {
  if (basename(folder) === 'node_modules') return true;
  if (!isIgnored) return (await statsOf(join(folder, 'pyvenv.cfg'))) !== undefined;
  const names = (await entriesOf(folder)).map(({ name }) => name);
  return isInstalledFolder(folder, names);
}

async function fits(folder: string, most: TreeSize): Promise<boolean> {
  return (await filesOfTree(folder, most, isAlwaysIgnored)) !== undefined;
}

/** Node also looks for packages in the folders above a repository. */
async function collectOuterPackages(collector: Collector): Promise<void> {
  const { layout } = collector;
  if (layout.top.split(/[\\/]/).includes('node_modules')) return;
  const candidates = ancestorsOf(dirname(layout.top)).map((above) => join(above, 'node_modules'));
  const source = await findAsync(candidates, async (path) => (await statsOf(path)) !== undefined);
  if (source === undefined) return;
  await collector.addPackages({ source, place: layout.placeBeside(source) ?? 'node_modules' });
}
