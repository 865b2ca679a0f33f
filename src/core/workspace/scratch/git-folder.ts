import { join } from 'node:path';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf } from '../disk/files';
import type { Repository } from '../git/repository';
import { filesOfTree, type Collector } from './collector';

/** Git packs its loose objects at 6,700. */
const MOST_HISTORY = { files: 7500, bytes: 128 * 1024 * 1024 };
const CONFIG = '[core]\n\trepositoryformatversion = 0\n\tbare = false\n[gc]\n\tauto = 0\n';

/**
 * Gives the copy a repository of its own, for tests that call git. It has none of the user's hooks,
 * remotes or settings, and it copies the objects, because git touches the ones that it shares.
 * False if the history is too large, and so is left out.
 */
export async function collectGitFolder(
  collector: Collector,
  repository: Repository,
): Promise<boolean> {
  const { extras, layout } = collector;
  const place = `${layout.topPlace}/.git`;
  extras.set(`${place}/config`, { kind: 'text', text: CONFIG });
  extras.set(`${place}/HEAD`, { kind: 'text', text: 'ref: refs/heads/main\n' });
  for (const folder of ['objects', 'refs']) extras.set(`${place}/${folder}`, { kind: 'folder' });

  const { commonDir, gitDir } = repository;
  const isPlain = repository.usesSha1 && repository.setting('extensions.refstorage') !== 'reftable';
  if (!isPlain || (await statsOf(join(commonDir, 'objects/info/alternates')))) return false;
  const [objects, refs] = await Promise.all(
    ['objects', 'refs'].map((folder) => filesOfTree(join(commonDir, folder), MOST_HISTORY)),
  );
  if (!objects || !refs) return false;

  const history = [
    ...objects.map(({ path }) => `objects/${path}`),
    ...refs.map(({ path }) => `refs/${path}`),
  ];
  const shared = [...history, 'packed-refs', 'shallow', 'info/exclude'];
  const own = (await entriesOf(gitDir))
    .map(({ name }) => name)
    .filter((name) => /^(HEAD|index|sharedindex\..*)$/.test(name));
  await forEachLimited(shared, (path) =>
    collector.add(join(commonDir, path), `${place}/${path}`, 'file'),
  );
  await forEachLimited(own, (name) =>
    collector.add(join(gitDir, name), `${place}/${name}`, 'file'),
  );
  return true;
}
