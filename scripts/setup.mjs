// Installs and builds whatever is missing, so that each npm script works in a fresh clone. It imports nothing that it installs.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs Node in the checkout, and gives its exit status. */
export function node(args, options = {}) {
  return spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit', ...options }).status ?? 1;
}

function isInstalled(folder) {
  const changedAt = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const installedAt = changedAt('node_modules/.package-lock.json');
  if (installedAt >= changedAt('package-lock.json')) return true;
  if (installedAt === 0) return false;
  // A checkout makes the lockfile newer even where it asks for nothing new.
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  return Object.entries(read('package-lock.json').packages).every(([path, locked]) => {
    const manifest = join(path, 'package.json');
    if (!existsSync(join(folder, manifest))) return locked.optional;
    return read(manifest).version === locked.version;
  });
}

/** Says whether the folder's packages are installed afterwards. */
export function install(folder = ROOT) {
  if (isInstalled(folder)) return true;
  console.error(`Installing the packages of ${folder}`);
  // Under `npm install --global` or `npm pack --dry-run`, those options would reach this install too.
  const command =
    'npm ci --global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  // Through a shell, since npm is a .cmd file on Windows. Its output must stay off stdout, where `npm pack` names the tarball.
  return spawnSync(command, { cwd: folder, stdio: ['inherit', 2, 2], shell: true }).status === 0;
}

export function installAndBuild(buildArgs = []) {
  if (!install() || node(['esbuild.mjs', ...buildArgs]) !== 0) process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) installAndBuild(process.argv.slice(2));
