// npm runs this after an install, before a pack, and in its temporary clone when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { install, node, ROOT } from './setup.mjs';

/**
 * For a global install from git, npm links its temporary clone in the package's place, unpacks through that link, and deletes
 * the clone. That reports success and leaves nothing. A real folder in place of the link keeps the files.
 */
function keepGlobalInstall() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(ROOT).startsWith('git-clone')) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/proofloop');
  if (
    !existsSync(place) ||
    !lstatSync(place).isSymbolicLink() ||
    realpathSync(place) !== realpathSync(ROOT)
  )
    return;
  unlinkSync(place);
  mkdirSync(place);
}

const hasPackages = existsSync(join(ROOT, 'node_modules/esbuild')) || install();
process.exitCode = hasPackages ? node(['esbuild.mjs']) : 1;
keepGlobalInstall();
