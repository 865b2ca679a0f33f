// What the model is told of a project before its first turn. Each part has a budget in bytes, so
// that the first request stays small whatever the project.
import { posix } from 'node:path';
import type { Outline, OutlinedPackage } from '../project';
import { counted, printableName, shortened } from '../util/wording';
import type { GitState } from '../workspace';

const BYTES = {
  tree: 750,
  root: 350,
  folder: 170,
  packages: 600,
  scripts: 250,
  uncommitted: 160,
  interpreters: 200,
  stores: 160,
};
const LONGEST_NAME = 60;
const DEEPEST_FOLDER = 3;
/** Named, but not opened. */
const SIDE_FOLDER = /(^|\/)(\.[^/]+|docs?|examples?|media|assets|vendor|(__)?fixtures(__)?)\//;

export function describeProject(outline: Outline, git: GitState | undefined): string {
  const { files, packages, scripts, interpreters, stores } = outline;
  const lines = [`The project as you begin, with ${counted(files.length, 'file')}:`];
  lines.push(...linesWithin(treeOf(outline), BYTES.tree));
  if (packages.length > 0) {
    lines.push(`${counted(packages.length, 'package')} below the root:`, ...packageLines(packages));
  }
  for (const { launcher, names } of scripts) {
    lines.push(`Scripts (${launcher}): ${fitted(names, BYTES.scripts / scripts.length)}`);
  }
  if (interpreters.length > 0) {
    lines.push(`Interpreter: ${fitted(interpreters, BYTES.interpreters, BYTES.interpreters)}`);
  }
  if (stores.length > 0) {
    lines.push(`Dependencies, to read or search: ${fitted(stores, BYTES.stores, BYTES.stores)}`);
  }
  lines.push(git ? describeGit(git) : 'Git: no repository that can be read.');
  return lines.join('\n');
}

function describeGit({ prefix, branch, lastCommit, uncommitted }: GitState): string {
  const facts = [branch ? `branch ${shown(branch)}` : 'detached HEAD'];
  if (prefix) facts.push(`the project is its folder ${shown(prefix)}`);
  facts.push(lastCommit ? `last commit "${shown(lastCommit)}"` : 'no commit yet');
  const isClean = uncommitted.length === 0;
  facts.push(isClean ? 'clean' : `uncommitted: ${fitted(uncommitted, BYTES.uncommitted)}`);
  return `Git: ${facts.join('; ')}`;
}

/** A line for each folder, level by level. Packages are listed apart. */
function* treeOf({ files, packages }: Outline): Generator<string> {
  const packageFolders = new Set(packages.map(({ folder }) => `${folder}/`));
  const queue = [{ folder: '', below: files, depth: 0 }];
  for (const { folder, below, depth } of queue) {
    const entries = entriesOf(folder, below);
    const names = entries.map(([name]) => name);
    // The one folder in a folder has a line of its own, with the whole path.
    const isPassage = names.length === 1 && names[0]?.endsWith('/');
    const holdsPackages =
      names.filter((name) => packageFolders.has(folder + name)).length > names.length / 2;
    if (folder === '') yield `./: ${fitted(names, BYTES.root)}`;
    else if (!isPassage && !holdsPackages) yield `${shown(folder)}: ${fitted(names, BYTES.folder)}`;

    for (const [name, inside] of entries) {
      const isOpened = name.endsWith('/') && !SIDE_FOLDER.test(name) && depth < DEEPEST_FOLDER;
      if (!isOpened) continue;
      queue.push({ folder: folder + name, below: inside, depth: isPassage ? depth : depth + 1 });
    }
  }
}

/** Each name in the folder with the files that it stands for: folders first, hidden names last. */
function entriesOf(folder: string, files: string[]): [string, string[]][] {
  const entries = groupedBy(files, (path) => {
    const slash = path.indexOf('/', folder.length);
    return path.slice(folder.length, slash < 0 ? undefined : slash + 1);
  });
  const rankOf = (name: string): number =>
    2 * Number(name.startsWith('.')) + Number(!name.endsWith('/'));
  return [...entries].sort(([one], [other]) => rankOf(one) - rankOf(other));
}

/** Those in one folder share a line, and the lines share the room. */
function packageLines(packages: OutlinedPackage[]): string[] {
  const groups = [...groupedBy(packages, ({ folder }) => `${posix.dirname(folder)}/`)];
  const main = groups.filter(([parent]) => !SIDE_FOLDER.test(parent));
  const aside = groups.filter(([parent]) => SIDE_FOLDER.test(parent));
  const room = Math.max(BYTES.folder, (BYTES.packages - BYTES.folder) / Math.max(1, main.length));
  const lines = [...main, ...aside].map(
    ([parent, members]) => `${shown(parent)}: ${fitted(members.map(labelOf), room)}`,
  );
  const kept = linesWithin(lines, BYTES.packages);
  return kept.length < lines.length ? [...kept, '…'] : kept;
}

/** Its folder, and its name too if that does not say the same. */
function labelOf({ folder, name }: OutlinedPackage): string {
  const own = posix.basename(folder);
  return name === undefined || name.includes(own) ? own : `${own} (${name})`;
}

function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** "a, b, +4 more". */
function fitted(names: string[], bytes: number, longest = LONGEST_NAME): string {
  const kept = linesWithin(
    names.slice(0, bytes).map((name) => shown(name, longest)),
    bytes,
  );
  const rest = names.length - kept.length;
  return [...kept, ...(rest > 0 ? [`+${rest} more`] : [])].join(', ');
}

/** The first ones that fit, as they are on the wire. The quotes stand for a separator. */
function linesWithin(lines: Iterable<string>, bytes: number): string[] {
  const kept: string[] = [];
  let room = bytes;
  for (const line of lines) {
    room -= Buffer.byteLength(JSON.stringify(line));
    if (room < 0) break;
    kept.push(line);
  }
  return kept;
}

function shown(name: string, longest = LONGEST_NAME): string {
  return shortened(printableName(name), longest);
}
