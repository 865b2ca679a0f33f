import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const PROJECT_ROOT = join(__dirname, '../..');
/** Where the build put the bundles and hooks. */
export const DIST = process.env.PROOFLOOP_TEST_DIST ?? join(PROJECT_ROOT, 'dist');

const made = [];
process.on('exit', () =>
  made.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
);

/** A new folder, with a space in its path, that is removed when the tests end. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'proofloop test-')));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

/** `null` removes a file. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else writeFileSync(path, content);
  }
}

export function git(folder, ...args) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], {
    cwd: folder,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

export function commitAll(folder) {
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'commit', '--allow-empty');
}

/** A git repository with these files committed. */
export function tempRepo(files) {
  const folder = tempFolder(files);
  git(folder, 'init', '-q');
  commitAll(folder);
  return folder;
}
