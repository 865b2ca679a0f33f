import assert from 'node:assert/strict';
import { chmodSync, existsSync, linkSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { executorFor } from '../../../src/core/evidence';
import { Store } from '../../../src/core/journal';
import { listProcesses } from '../../../src/core/process/process-table';
import { searchForSandbox } from '../../../src/core/process/sandbox/sandbox';
import { git, tempFolder, tempRepo, writeFiles } from '../../support/folders';
import { until } from '../../support/project';
import { describeWithSandbox, KEY, useOwnHome, withServer } from '../../support/sandbox';
import { startedState } from '../../support/run-state';

const TESTS = { kind: 'tests', sandbox: 'auto' };
const STRICT = { kind: 'tests', sandbox: 'strict' };
const COMMAND = { kind: 'sandboxed-command' };

const read = (...path) => readFileSync(join(...path), 'utf8');

describeWithSandbox('the sandbox', () => {
  const home = useOwnHome();
  let root;
  let store;

  beforeEach(() => {
    root = tempRepo({ 'a.txt': 'source', '.gitignore': '.env\n' });
    store = new Store(tempFolder(), root);
  });

  function run(workload, command, request = {}) {
    const context = { workspace: { root }, store, log: { state: startedState() } };
    const executor = executorFor(context, workload);
    return executor.run({ command, cwd: root, timeoutMs: 30_000, ...request });
  }

  describe('for tests', () => {
    it('lets them write to the workspace, and to temporary and cache folders', async () => {
      const folders = [root, tempFolder(), join(home.path, '.cache'), store.buildCacheFolder];

      await run(TESTS, folders.map((folder) => `echo x > '${folder}/made'`).join(';'));

      for (const folder of folders) assert.equal(read(folder, 'made'), 'x\n');
    });

    it("hides keys and the store, and guards the home folder and git's settings", async () => {
      writeFiles(store.folder, { 'memory.json': 'store-marker' });
      writeFiles(home.path, { '.netrc': KEY });
      const config = read(root, '.git/config');

      const { output } = await run(
        TESTS,
        `cat ~/.ssh/* ~/.netrc '${store.folder}/memory.json' ~/thesis.txt; rm ~/thesis.txt
         echo x >> .git/config; touch .git/hooks/pre-commit; mv .git moved`,
      );

      assert.doesNotMatch(output, /marker/);
      assert.match(output, /mine/);
      assert.equal(read(home.path, 'thesis.txt'), 'mine');
      assert.equal(read(root, '.git/config'), config);
      assert.equal(existsSync(join(root, '.git/hooks/pre-commit')), false);
    });

    it('guards the workspace from a copy, through hard links too', async () => {
      writeFiles(root, { 'node_modules/p.js': 'installed' });
      const folder = tempFolder({ 'node_modules/other.js': '' });
      linkSync(join(root, 'node_modules/p.js'), join(folder, 'node_modules/p.js'));
      const linkedPackages = [{ copy: join(folder, 'node_modules') }];
      const copy = { folder, top: folder, linkedPackages };

      const command = `echo x > node_modules/p.js; echo x > '${root}/a.txt'; echo x > own`;
      await run({ ...TESTS, copy }, command, { cwd: folder });

      assert.equal(read(root, 'node_modules/p.js'), 'installed');
      assert.equal(read(root, 'a.txt'), 'source');
      assert.equal(read(folder, 'own'), 'x\n');
    });

    it('lets them reach local services, but for the network under strict', async () => {
      await withServer(undefined, async (visit) => {
        assert.equal((await run(TESTS, visit)).output, 'reached\n');
        assert.equal((await run(STRICT, visit)).output, 'refused\n');
      });
      await withServer(join(tempFolder(), 's'), async (visit) => {
        assert.equal((await run(TESTS, visit)).output, 'reached\n');
      });
    });

    it('tells a signal from an exit status, and adds nothing to the output', async () => {
      const killed = await run(TESTS, 'echo out > /dev/stdout; kill -KILL $$');
      const exited = await run(TESTS, 'pwd >&2; exit 137');

      assert.deepEqual([killed.exitCode, killed.signal, killed.output], [null, 'SIGKILL', 'out\n']);
      assert.deepEqual(
        [exited.exitCode, exited.signal, exited.output],
        [137, undefined, `${root}\n`],
      );
    });

    it('keeps process ids true, ends every process on a cancel, and leaves no file', async () => {
      process.env.TMPDIR = tempFolder();
      const cancel = new AbortController();
      let printed = '';
      const isAlive = async () =>
        (await listProcesses()).some(({ pid, isZombie }) => pid === Number(printed) && !isZombie);

      const running = run(TESTS, 'sleep 600 & echo $!; wait', {
        signal: cancel.signal,
        onStdout: (text) => (printed += text),
      });
      await until(() => printed !== '');
      const wasAlive = await isAlive();
      cancel.abort();

      assert.equal((await running).ending, 'cancelled');
      assert.deepEqual([wasAlive, await isAlive()], [true, false]);
      assert.deepEqual(readdirSync(process.env.TMPDIR), []);
    });

    it('does not pass its own failure off as that of the command', async () => {
      const result = await run(TESTS, 'true', { cwd: join(store.folder, 'hidden') });

      assert.equal(result.ending, 'not-started');
    });
  });

  describe('for a command', () => {
    it('keeps only what it writes to its scratch folder', async () => {
      await run(COMMAND, 'rm -rf a.txt .git/HEAD; touch made ~/made; echo kept > "$TMPDIR/note"');

      assert.equal((await run(COMMAND, 'cat "$TMPDIR/note" a.txt')).output, 'kept\nsource');
      assert.equal(git(root, 'status', '--short'), '');
      assert.equal(existsSync(join(home.path, 'made')), false);
    });

    it('hides the home folder, secret files and secret variables, but no toolchain', async () => {
      writeFiles(root, { '.env': 'env-marker', 'deep/server.key': KEY });
      writeFiles(home.path, { 'kit/bin/tool': 'cat ~/kit/lib/data', 'kit/lib/data': 'works' });
      chmodSync(join(home.path, 'kit/bin/tool'), 0o755);
      process.env.PATH = [join(home.path, 'kit/bin'), home.path, process.env.PATH].join(delimiter);
      process.env.DEPLOY_TOKEN = 'token-marker';

      const command =
        'cat .env deep/* ~/.ssh/* ~/thesis.txt 2>/dev/null; printf "$DEPLOY_TOKEN"; tool';

      assert.equal((await run(COMMAND, command)).output, 'works');
    });

    it("uses the project's virtual environment", async () => {
      writeFiles(root, { '.venv/pyvenv.cfg': '', '.venv/bin/python': 'echo own' });
      chmodSync(join(root, '.venv/bin/python'), 0o755);

      assert.equal((await run(COMMAND, 'python')).output, 'own\n');
    });

    it('can read the history of a linked worktree', async () => {
      const linked = join(tempFolder(), 'linked');
      git(root, 'worktree', 'add', '-q', linked);
      root = linked;

      assert.equal((await run(COMMAND, 'git log --format=%s')).output, 'commit\n');
    });

    it('reaches no service, by a port or by a Unix socket', async () => {
      for (const socket of [undefined, join(tempFolder(), 's'), join(root, 's')]) {
        await withServer(socket, async (visit) => {
          assert.equal((await run(COMMAND, visit)).output, 'refused\n');
        });
      }
    });
  });

  it('says how to get one where bubblewrap is missing or does not work', async () => {
    const broken = tempFolder({ bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1' });
    chmodSync(join(broken, 'bwrap'), 0o755);

    const whyNone = async (platform, PATH) => (await searchForSandbox(platform, { PATH })).whyNone;

    assert.match(await whyNone('linux', tempFolder()), /install the package `bubblewrap`/);
    assert.match(await whyNone('linux', broken), /No permissions.*user namespaces/);
    assert.match(await whyNone('win32', ''), /WSL/);
  });
});
