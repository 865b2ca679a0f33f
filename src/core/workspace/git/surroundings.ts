import { createHash } from 'node:crypto';
import { versionOnDisk } from '../disk/read';
import type { Repository } from './repository';

/**
 * A hash of the repository's tracked files outside the workspace, which a package's tests may
 * import. Empty at the top.
 */
export async function surroundingsOf(repository: Repository | undefined): Promise<string> {
  if (!repository?.prefix) return '';
  const outside = ['--', '.', `:(exclude,literal)${repository.prefix}`];
  const atTop = { cwd: repository.top, env: { GIT_LITERAL_PATHSPECS: '0' } };
  const hash = createHash('sha256');
  const hashIndex = async (): Promise<void> => {
    for await (const chunk of repository.stream(['ls-files', '-z', '--stage', ...outside], atTop)) {
      hash.update(chunk);
    }
  };
  const [modified] = await Promise.all([
    repository.list(['ls-files', '-z', '--modified', ...outside], atTop),
    hashIndex(),
  ]);
  for (const path of modified) {
    hash.update(
      JSON.stringify([path, await versionOnDisk(repository.top, path).catch(() => null)]),
    );
  }
  return hash.digest('hex').slice(0, 32);
}
