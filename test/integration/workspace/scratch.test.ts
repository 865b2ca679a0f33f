import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../../src/core/domain/limits';
import { commitAll, git, PROJECT_ROOT, tempFolder, writeFiles } from '../../support/folders';
import {
  changesBy,
  edit,
  filesOf,
  onPosix,
  open,
  picture,
  repoWith,
  signal,
  SIZES,
  textAt,
  withEnvironment,
} from './support';

const opened = [];
const inCopy = (workspace, snapshot, use, carry = []) => {
  opened.push(workspace);
  return workspace.withScratch(snapshot, { carry, signal }, async (copy) =>
    use(copy.root, copy.notCarried),
  );
};
const required = (cwd, name) =>
  execFileSync(process.execPath, ['-p', `require(${JSON.stringify(name)})`], {
    cwd,
    encoding: 'utf8',
  }).trim();
const exporting = (text) => `module.exports = '${text}';`;

function link(root, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
}

describe('a scratch copy', () => {
  afterEach(() => Promise.all(opened.splice(0).map((workspace) => workspace.dropScratch())));

  it('holds the snapshot, whatever the workspace has become since', async () => {
    const root = repoWith(
      { 'committed.txt': 'c', 'dos.txt': 'a\r\n', 'src/run.sh': 'r' },
      { 'core.autocrlf': 'input' },
    );
    writeFiles(root, { 'untracked.txt': 'u' });
    chmodSync(join(root, 'src/run.sh'), 0o755);
    const [workspace, before] = [await open(root), filesOf(root)];
    const base = await workspace.snapshot();
    await edit(workspace, { 'committed.txt': 'edited', 'new/by-tool.txt': '' });
    writeFiles(root, { 'untracked.txt': null, 'src/unseen.txt': '', 'unseen/a.txt': '' });

    await inCopy(workspace, base, (copy, notCarried) =>
      assert.deepEqual([filesOf(copy), notCarried], [before, []]),
    );
  });

  it('of many files has their raw bytes and modes too, even after git has lost them', async () => {
    const root = repoWith({
      ...SIZES.large,
      '.gitattributes': '*.txt text eol=crlf ident\n',
      'lf.txt': '$Id$\n',
      'crlf.txt': 'a\r\n',
      'run.sh': 'r',
    });
    chmodSync(join(root, 'run.sh'), 0o755);
    const [workspace, before] = [await open(root), filesOf(root)];
    const base = await workspace.snapshot();

    await inCopy(workspace, base, (copy) => assert.deepEqual(filesOf(copy), before));
    await workspace.dropScratch();
    rmSync(
      join(root, '.git/objects', git(root, 'rev-parse', 'HEAD:run.sh').trim().replace(/../, '$&/')),
    );
    await inCopy(workspace, base, (copy, notCarried) =>
      assert.deepEqual([filesOf(copy), notCarried], [before, []]),
    );
  });

  onPosix(
    'is reused: what a test did is undone, and only that and what differs is written',
    async () => {
      const workspace = await open(
        repoWith({
          'same.txt': 's',
          'edited.txt': '1',
          'spoilt.txt': 'a',
          'gone.txt': 'g',
          'x/f': 'x',
          'y/f': 'y',
          'z/f': 'z',
        }),
      );
      const [base, outside] = [await workspace.snapshot(), tempFolder()];
      const next = await edit(workspace, { 'edited.txt': '2' });
      const first = await inCopy(workspace, base, (copy) => {
        const times = picture(copy, { times: true });
        writeFiles(copy, { 'spoilt.txt': 'b', 'gone.txt': null, 'coverage/a.json': '' });
        chmodSync(join(copy, 'coverage'), 0o500);
        for (const [from, to] of ['xw', 'yx', 'wy']) renameSync(join(copy, from), join(copy, to));
        rmSync(join(copy, 'z'), { recursive: true });
        symlinkSync(outside, join(copy, 'z'));
        return { copy, times };
      });

      await inCopy(workspace, next, (copy) => {
        assert.deepEqual(
          [copy, filesOf(copy), picture(outside)],
          [first.copy, filesOf(workspace.root), {}],
        );
        assert.equal(picture(copy, { times: true })['same.txt'], first.times['same.txt']);
        assert.ok(
          statSync(join(copy, 'edited.txt')).mtimeMs > statSync(join(copy, 'same.txt')).mtimeMs,
        );
      });
    },
  );

  it("carries small inputs and environments, never build output or a runner's hooks, and says what it lacks", async () => {
    const root = repoWith({
      '.gitignore': '*\n!*/\n!.gitignore\n!*.ts\ndist\ngenerated\ncompiled-x\ndata\nlogs\npy3\n',
      'src/a.ts': '',
    });
    writeFiles(root, {
      '.env': 'KEY=1',
      'src/_version.py': '',
      'config.local.js': '',
      'generated/schema.json': '{}',
      'py3/pyvenv.cfg': '',
      'logs/old.log': '',
      'conftest.py': '',
      'dist/a.js': '',
      'dist/a.json': '',
      'src/a.js': '',
      'src/native.so': '',
      'data/big.csv': '',
      'debug.log': '',
      'src/__pycache__/a.pyc': '',
    });
    mkdirSync(join(root, 'uploads'));
    truncateSync(join(root, 'data/big.csv'), 9 * 2 ** 20);
    const workspace = await open(root);
    const base = await workspace.snapshot();

    await inCopy(workspace, base, (copy, notCarried) => {
      const carried = [
        '.env',
        '.gitignore',
        'config.local.js',
        'data',
        'generated',
        'generated/schema.json',
        'logs',
        'py3',
        'py3/pyvenv.cfg',
        'src',
        'src/_version.py',
        'src/a.ts',
        'uploads',
      ];
      assert.deepEqual(Object.keys(filesOf(copy)), carried);
      assert.deepEqual(notCarried, ['conftest.py', 'data/', 'dist/', 'src/a.js', 'src/native.so']);
      writeFiles(copy, { '.env': 'spoilt' });
    });
    await inCopy(
      workspace,
      base,
      (copy, notCarried) => {
        assert.deepEqual([textAt(copy, '.env'), textAt(root, '.env')], ['KEY=1', 'KEY=1']);
        assert.deepEqual(
          [existsSync(join(copy, 'data/big.csv')), notCarried],
          [true, ['conftest.py', 'dist/', 'src/a.js']],
        );
      },
      ['data/*.csv', '**/*.so'],
    );
  });

  onPosix("takes the workspace's own packages and the installed ones from the copy", async () => {
    const root = repoWith({
      '.gitignore': 'node_modules\n',
      'packages/lib/index.js': exporting('old'),
      'packages/app/index.js': '',
    });
    writeFiles(root, {
      'node_modules/plain/index.js': exporting('plain'),
      'node_modules/.cache/x': '',
      'node_modules/.pnpm/a@1/node_modules/a/index.js': "module.exports = require('b');",
      'node_modules/.pnpm/b@1/node_modules/b/index.js': exporting('b'),
      'packages/app/node_modules/inner/index.js': exporting('inner'),
    });
    link(root, {
      'node_modules/a': '.pnpm/a@1/node_modules/a',
      'node_modules/.pnpm/a@1/node_modules/b': '../../b@1/node_modules/b',
      'node_modules/@scope/lib': '../../packages/lib',
      'node_modules/.bin/lib': '../@scope/lib/index.js',
      'packages/app/node_modules/absolute': join(root, 'packages/lib'),
    });
    const workspace = await open(root);
    const base = await workspace.snapshot();
    await edit(workspace, { 'packages/lib/index.js': exporting('new') });

    await inCopy(workspace, base, (copy) => {
      const script = "['@scope/lib', 'absolute', 'plain', 'a', 'inner'].map(require).join()";
      assert.equal(
        execFileSync(process.execPath, ['-p', script], {
          cwd: join(copy, 'packages/app'),
          encoding: 'utf8',
        }).trim(),
        'old,old,plain,b,inner',
      );
      assert.equal(textAt(copy, 'node_modules/.bin/lib'), exporting('old'));
      assert.equal(existsSync(join(copy, 'node_modules/.cache')), false);
    });
  });

  onPosix(
    'has its own copy of an installed package or of build output that an edit touched',
    async () => {
      const root = repoWith({ '.gitignore': 'node_modules\ndist\n' });
      const dependency = 'node_modules/.pnpm/dep@1/node_modules/dep';
      writeFiles(root, {
        [`${dependency}/index.js`]: "module.exports = require('./lib/x');",
        [`${dependency}/lib/x.js`]: exporting('old'),
        'dist/a.js': '',
        'dist/b.json': '',
      });
      link(root, { 'node_modules/dep': '.pnpm/dep@1/node_modules/dep' });
      const workspace = await open(root);
      await inCopy(workspace, await workspace.snapshot(), () => {});
      for (const path of [`${dependency}/lib/x.js`, 'dist/a.js']) workspace.track(path);
      const base = await workspace.snapshot();
      await edit(workspace, {
        [`${dependency}/lib/x.js`]: exporting('new'),
        'dist/created.js': '',
      });
      const before = picture(root);

      await inCopy(workspace, base, (copy) =>
        assert.deepEqual(
          [required(copy, 'dep'), readdirSync(join(copy, 'dist'))],
          ['old', ['a.js']],
        ),
      );

      assert.deepEqual(picture(root), before);
    },
  );

  onPosix(
    'has no link that leads back to the source, and copies the folder that one leads to',
    async () => {
      const [root, outside] = [
        repoWith({ '.gitignore': 'ignored\n', 'src/a.txt': 'a' }),
        tempFolder({ 'o.txt': 'o' }),
      ];
      link(outside, { alias: root });
      link(root, {
        absolute: join(root, 'src'),
        aliased: join(outside, 'alias/src'),
        ignored: join(root, 'src'),
        out: `../${outside.split('/').at(-1)}`,
      });
      const workspace = await open(root);

      await inCopy(workspace, await workspace.snapshot(), (copy) => {
        writeFiles(copy, { 'absolute/a.txt': '1', 'aliased/a.txt': '2', 'ignored/a.txt': '3' });
        assert.deepEqual(
          [textAt(root, 'src/a.txt'), textAt(copy, 'src/a.txt'), textAt(copy, 'out/o.txt')],
          ['a', '3', 'o'],
        );
        rmSync(join(copy, 'out/o.txt'));
        assert.equal(textAt(outside, 'o.txt'), 'o');
      });
    },
  );

  onPosix('of a subfolder has the configuration, packages and siblings above it', async () => {
    const top = repoWith({
      '.gitignore': 'node_modules\ntarget\n',
      'tsconfig.json': '{}',
      'packages/lib/index.js': exporting('old'),
      'packages/other/o.txt': 'o',
    });
    writeFiles(top, { 'node_modules/hoisted/index.js': exporting('hoisted'), 'target/binary': '' });
    link(top, { 'node_modules/lib': '../packages/lib' });
    const workspace = await open(join(top, 'packages/lib'));
    const base = await workspace.snapshot();
    await edit(workspace, { 'index.js': exporting('new') });

    await inCopy(workspace, base, (copy) => {
      assert.deepEqual([required(copy, 'hoisted'), required(copy, 'lib')], ['hoisted', 'old']);
      assert.deepEqual(
        [
          textAt(copy, '../../tsconfig.json'),
          textAt(copy, '../other/o.txt'),
          existsSync(join(copy, '../../target')),
        ],
        ['{}', 'o', false],
      );
    });
  });

  it("has a repository of its own, so a test that commits leaves the user's alone", async () => {
    const main = repoWith({ 'a.txt': 'a' });
    const root = join(tempFolder(), 'linked');
    git(main, 'worktree', 'add', '-q', root);
    git(main, 'tag', 'v1');
    const workspace = await open(root);
    const [base, before] = [await workspace.snapshot(), picture(main, { times: true })];

    for (let round = 0; round < 2; round++) {
      await inCopy(workspace, base, (copy) => {
        assert.deepEqual(
          [git(copy, 'describe', '--tags'), git(copy, 'status', '--short')],
          ['v1\n', ''],
        );
        writeFiles(copy, { 'b.txt': 'a' });
        commitAll(copy);
      });
    }

    assert.deepEqual(picture(main, { times: true }), before);
  });

  it('takes a large file from the workspace while it is unchanged, and is refused after that', async () => {
    const root = tempFolder({ 'large.bin': '', 'replaced.bin': '' });
    truncateSync(join(root, 'large.bin'), LIMITS.fileBytes + 1);
    truncateSync(join(root, 'replaced.bin'), LIMITS.fileBytes + 2);
    const workspace = await open(root);
    const base = await workspace.snapshot();
    await inCopy(workspace, base, (copy) =>
      assert.deepEqual(readdirSync(copy), ['large.bin', 'replaced.bin']),
    );
    await workspace.dropScratch();

    writeFiles(root, { 'replaced.bin': 'other' });

    await assert.rejects(inCopy(workspace, base, assert.fail), /contents of `replaced.bin`/);
  });

  onPosix(
    'does not write through a link when a blended snapshot also has a folder of that name',
    async () => {
      const [root, outside] = [tempFolder({ 'a.txt': 'a' }), tempFolder()];
      link(root, { out: outside });
      const workspace = await open(root);
      const base = await workspace.snapshot();
      await inCopy(workspace, base, () => {});
      const blend = await workspace.derive(
        base,
        new Map([['out/b.txt', await workspace.versionAt(base, 'a.txt')]]),
      );

      await inCopy(workspace, blend, (copy, notCarried) =>
        assert.deepEqual(
          [textAt(copy, 'out/b.txt'), notCarried, picture(outside)],
          ['a', ['out'], {}],
        ),
      );
    },
  );

  it('lacks what tests left in the workspace', async () => {
    const workspace = await open(tempFolder({ 'a.txt': '' }));
    await workspace.leaveOut(await changesBy(workspace, { 'reports/1.txt': '' }));
    await inCopy(workspace, await workspace.snapshot(), (copy) =>
      assert.deepEqual(readdirSync(copy), ['a.txt']),
    );
  });

  it('is not lent once the operation is cancelled', async () => {
    const workspace = await open(tempFolder({ 'a.txt': '' }));
    await assert.rejects(
      workspace.withScratch(
        await workspace.snapshot(),
        { carry: [], signal: AbortSignal.abort() },
        assert.fail,
      ),
      { name: 'AbortError' },
    );
  });

  it('is removed when dropped, with the old ones of dead processes, and its links are not followed', async () => {
    const root = tempFolder({ 'node_modules/dep/index.js': '' });
    const [stale, live] = [
      'proofloop-copy-99999999-aaaaaa',
      `proofloop-copy-${process.pid}-bbbbbb`,
    ];
    const temporary = tempFolder({ [`${stale}/a`]: '', [`${live}/a`]: '' });
    for (const name of [stale, live]) utimesSync(join(temporary, name), 1e9, 1e9);
    const workspace = await open(root);

    await withEnvironment({ TMPDIR: temporary, TEMP: temporary }, async () =>
      inCopy(workspace, await workspace.snapshot(), (copy) =>
        assert.ok(copy.startsWith(temporary)),
      ),
    );
    await workspace.dropScratch();

    assert.deepEqual(
      [readdirSync(temporary), existsSync(join(root, 'node_modules/dep/index.js'))],
      [[live], true],
    );
  });

  it('is removed after a kill', async () => {
    const script = `require('./src/core/workspace').openWorkspace({ root: process.argv[1], storeDir: process.argv[2] }).then(async (workspace) =>
      workspace.withScratch(await workspace.snapshot(), { carry: [], signal: new AbortController().signal }, async ({ root }) => {
        process.stdout.write(root);
        process.stdin.resume();
      }))`;
    const args = ['--require', 'tsx/cjs', '-e', script, tempFolder({ 'a.txt': '' }), tempFolder()];
    const child = spawn(process.execPath, args, {
      cwd: PROJECT_ROOT,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const copy = String(await once(child.stdout, 'data'));
    assert.ok(existsSync(join(copy, 'a.txt')));

    child.kill('SIGKILL');

    while (existsSync(dirname(copy))) await sleep(20);
  });
});
