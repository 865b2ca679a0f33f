import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from '../../../src/core/workspace';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';

export const signal = new AbortController().signal;
export const isPosix = process.platform !== 'win32';
export const onPosix = isPosix ? it : it.skip;

export const open = (root, options = {}) =>
  openWorkspace({ root, storeDir: tempFolder(), ...options });

export const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => lstatSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

/** Enough of an index that the scan asks git what changed, where in a small repository it reads every file. */
const PADDING = Object.fromEntries(
  Array.from({ length: 90 }, (_, i) => [`padding/${String(i).padEnd(230, '-')}`, '']),
);
export const withoutPadding = (paths) => paths.filter((path) => !path.includes('padding/'));

/** A repository of each size, since the scan takes a different way through each. */
export const SIZES = { small: {}, large: PADDING };

/** The files are dated back, or git would distrust its index and compare their contents. */
export function repoWith(files, config = {}) {
  const root = tempFolder(files);
  for (const path of Object.keys(files)) utimesSync(join(root, path), 1e9, 1e9);
  git(root, 'init', '-q', '--template=');
  for (const [key, value] of Object.entries(config)) git(root, 'config', key, value);
  commitAll(root);
  return root;
}

/** Every entry below the folder with its mode and contents, and on request its time of change. */
export function picture(root, { times = false, skip = () => false } = {}, folder = '') {
  return Object.fromEntries(
    readdirSync(join(root, folder)).flatMap((name) => {
      const path = folder ? `${folder}/${name}` : name;
      if (skip(name)) return [];
      const stats = lstatSync(join(root, path));
      const content = stats.isFile()
        ? readFileSync(join(root, path))
        : stats.isSymbolicLink()
          ? readlinkSync(join(root, path))
          : '';
      const facts = `${stats.mode.toString(8)} ${createHash('sha1').update(content).digest('hex')} ${times ? `${stats.mtimeMs} ${stats.ctimeMs}` : ''}`;
      return [
        [path, facts],
        ...(stats.isDirectory() ? Object.entries(picture(root, { times, skip }, path)) : []),
      ];
    }),
  );
}

export const filesOf = (root) => picture(root, { skip: (name) => name === '.git' });
export const reversed = (changes) =>
  changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
export const textAt = (root, path) => readFileSync(join(root, path), 'utf8');

/** The changes that would give these contents; `null` removes a file. */
export function changesFor(workspace, files) {
  return Promise.all(
    Object.entries(files).map(async ([path, content]) => {
      const before = await workspace.versionOnDisk(path);
      return {
        path,
        before,
        after:
          content === null
            ? null
            : { hash: await workspace.store(Buffer.from(content)), mode: before?.mode ?? 'file' },
      };
    }),
  );
}

export const edit = async (workspace, files) => workspace.apply(await changesFor(workspace, files));

/** What a snapshot sees of something that another program does. */
export async function changesBy(workspace, action) {
  const before = await workspace.snapshot();
  await (typeof action === 'function' ? action() : writeFiles(workspace.root, action));
  return workspace.diff(before, await workspace.snapshot());
}

export const pathsOf = (changes) => changes.map(({ path }) => path);

export async function storedText(workspace, snapshot, path) {
  return (await workspace.load((await workspace.versionAt(snapshot, path)).hash)).toString();
}

export async function withEnvironment(variables, action) {
  const saved = Object.keys(variables).map((name) => [name, process.env[name]]);
  Object.assign(process.env, variables);
  try {
    return await action();
  } finally {
    for (const [name, value] of saved) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** Permissions do not bind root, so root acts as another user, who is let into these paths. */
export async function withoutPrivilege(openPaths, action) {
  if (process.getuid() !== 0) return action();
  for (const path of openPaths) chmodSync(path, 0o777);
  process.seteuid(65534);
  try {
    return await action();
  } finally {
    process.seteuid(0);
  }
}
