// The command line as a stranger installs it. The VSIX is installed and driven by the editor suites.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { commitAll, git, PROJECT_ROOT, tempFolder } from '../support/folders';
import { Project } from '../support/project';
import { addTest, done, fix, TASK, UNCOVERED } from '../support/sample-project';

function npm(cwd, ...args) {
  const { status, stdout, stderr } = spawn.sync(
    'npm',
    [...args, '--no-audit', '--no-fund', '--prefer-offline'],
    { cwd, encoding: 'utf8' },
  );
  assert.equal(status, 0, stderr);
  return stdout;
}

async function assertDoesTheJob(source, { global }) {
  const folder = tempFolder({ 'package.json': '{}' });
  npm(folder, 'install', source, ...(global ? ['--global', '--prefix', folder] : []));
  const globalPlaces =
    process.platform === 'win32' ? ['node_modules', ''] : ['lib/node_modules', 'bin'];
  const [packages, programs] = (global ? globalPlaces : ['node_modules', 'node_modules/.bin']).map(
    (place) => join(folder, place),
  );
  const installed = join(packages, 'proofloop');

  assert.deepEqual(
    readdirSync(packages).filter((name) => !name.startsWith('.')),
    ['proofloop'],
  );
  assert.deepEqual(readdirSync(installed).sort(), [
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'dist',
    'examples',
    'package.json',
  ]);
  assert.deepEqual(readdirSync(join(installed, 'dist')).sort(), [
    'THIRD-PARTY-NOTICES.txt',
    'cli.js',
    'grammars',
    'hooks',
    'libraries',
  ]);
  assert.match(
    spawn.sync(join(programs, 'proofloop'), ['--version'], { encoding: 'utf8' }).stdout,
    /^\d+\.\d+\.\d+/,
  );

  const cli = join(installed, 'dist/cli.js');
  const project = new Project(UNCOVERED);
  assert.equal(
    (await (await project.spawnWithModel([fix, addTest, done], ['fix', TASK], { cli })).ended)
      .status,
    0,
  );
  const temporary = { TMPDIR: project.traces, TEMP: project.traces };
  assert.match(
    (await project.spawn(['demo'], { cli, env: temporary }).ended).stdout,
    /scripted[^]*the checks reject this[^]*^Verified as a fix/m,
  );
}

/** A repository that holds the files as they are now, committed or not. */
function copyOfThisCheckout() {
  const clone = tempFolder();
  const files = execFileSync(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    { cwd: PROJECT_ROOT, encoding: 'utf8' },
  ).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(PROJECT_ROOT, name))))
    cpSync(join(PROJECT_ROOT, file), join(clone, file));
  git(clone, 'init', '-q');
  commitAll(clone);
  return clone;
}

describe('the npm package', function () {
  this.timeout(600_000);

  it('does the job when installed from its tarball', async () => {
    // Packing builds, and other suites are using the checkout's own bundles.
    const [copy, folder] = [copyOfThisCheckout(), tempFolder()];
    symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
    npm(copy, 'pack', '--pack-destination', folder);

    await assertDoesTheJob(join(folder, readdirSync(folder)[0]), { global: true });
  });

  for (const global of [false, true]) {
    it(`does the job when installed from a git URL, ${global ? 'globally' : 'in a project'}`, () =>
      assertDoesTheJob(`git+${pathToFileURL(copyOfThisCheckout()).href}`, { global }));
  }
});
