import type { Host } from '../domain/ports';
import { isSecret } from '../policy';
import { openHandle } from './workspace-handle';

/** The files that a model's search would look in: none that is ignored, or may hold secrets. */
export async function searchableFiles(host: Host, root: string): Promise<string[]> {
  const { workspace } = await openHandle(host, root);
  const paths = await workspace.listFiles();
  return paths.filter((path) => !isSecret(path));
}
