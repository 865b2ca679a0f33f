// The words with which an installed hook starts proofloop.
import { realpath } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import { UsageError } from '../../core/domain/errors';
import { quoteWord } from '../../core/util/shell-words';

export const BY_NAME = 'proofloop';
const EXPANDS_ON_WINDOWS = /[$`%"]/;

/** The bare name, which a team can share, if that will start this very program. */
export async function chooseLauncher(): Promise<string> {
  const bundle = await realpath(__filename);
  // npm and npx put these on the PATH of one command.
  const lasting = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));
  for (const folder of lasting) {
    const program = await realpath(join(folder, BY_NAME)).catch(() => undefined);
    if (program === bundle) return BY_NAME;
    if (program !== undefined) break;
  }
  return launcherByPath(process.execPath, bundle, process.platform);
}

/** Starts this bundle with no help from the PATH, as far as the platform's shells allow. */
export function launcherByPath(node: string, bundle: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return `${quoteWord(node)} ${quoteWord(bundle)}`;
  if (EXPANDS_ON_WINDOWS.test(bundle)) {
    throw new UsageError(
      `A shell would misread the path ${bundle}. Install proofloop in a folder without $, \` or %.`,
    );
  }
  // The one form that PowerShell, cmd and Git Bash read alike: a quoted program is text to the first.
  return `node "${bundle.replaceAll('\\', '/')}"`;
}
