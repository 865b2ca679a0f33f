import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assetsDir } from './host';

/** The copy is left in place, so that the user can look at it and try the other commands. */
export async function copyExample(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'proofloop-example-'));
  await cp(join(assetsDir(), '../examples/exclude-option'), folder, { recursive: true });
  return folder;
}
