import { join } from 'node:path';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, signatureOf, statsOf } from '../disk/files';
import type { Repository } from '../git/repository';
import type { Extras, Layout } from './layout';
import { remotesConfig } from './remotes';
import { filesOfTree, MIB } from './tree';

/** Git packs its loose objects at 6,700. */
const MOST_HISTORY = { files: 7500, bytes: 128 * MIB };
const CONFIG = '[core]\n\trepositoryformatversion = 0\n\tbare = false\n[gc]\n\tauto = 0\n';
const OF_THE_WORK_TREE = /^(HEAD|index|sharedindex\..*)$/;

export interface GitFolder {
  extras: Extras;
  /** False if the history is too large, and so is left out. */
  hasHistory: boolean;
}

/**
 * Gives the copy a repository of its own, for tests that call git. It has none of the user's hooks
 * or settings, and it copies the objects, because git touches the ones that it shares.
 */
export async function gitFolderOf(repository: Repository, layout: Layout): Promise<GitFolder> {
  const place = `${layout.topPlace}/.git`;
  const extras: Extras = new Map([
    [`${place}/config`, { kind: 'text', text: CONFIG + remotesConfig(repository.config) }],
    [`${place}/HEAD`, { kind: 'text', text: 'ref: refs/heads/main\n' }],
    [`${place}/objects`, { kind: 'folder' }],
    [`${place}/refs`, { kind: 'folder' }],
  ]);
  const history = await historyFilesOf(repository);
  if (!history) return { extras, hasHistory: false };

  const copyFrom = (folder: string, paths: string[]): Promise<void> =>
    forEachLimited(paths, async (path) => {
      const source = join(folder, path);
      const stats = await statsOf(source);
      if (!stats) return;
      extras.set(`${place}/${path}`, { kind: 'copy', source, signature: signatureOf(stats) });
    });
  const { commonDir, gitDir } = repository;
  const names = (await entriesOf(gitDir)).map(({ name }) => name);
  const ownFiles = names.filter((name) => OF_THE_WORK_TREE.test(name));
  await copyFrom(commonDir, [...history, 'packed-refs', 'shallow', 'info/exclude']);
  await copyFrom(gitDir, ownFiles);
  return { extras, hasHistory: true };
}

async function historyFilesOf(repository: Repository): Promise<string[] | undefined> {
  const { commonDir } = repository;
  const isPlain = repository.usesSha1 && repository.setting('extensions.refstorage') !== 'reftable';
  if (!isPlain || (await statsOf(join(commonDir, 'objects/info/alternates')))) return undefined;
  const [objects, refs] = await Promise.all(
    ['objects', 'refs'].map((folder) => filesOfTree(join(commonDir, folder), MOST_HISTORY)),
  );
  if (!objects || !refs) return undefined;
  return [
    ...objects.map(({ path }) => `objects/${path}`),
    ...refs.map(({ path }) => `refs/${path}`),
  ];
}
