import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { removeAfterExit } from '../../../src/core/process';
import { watchdogProgram } from '../../../src/core/process/watchdog';
import { PROJECT_ROOT, tempFolder } from '../../support/folders';
import { describeOnPosix, isAlive, until } from './support';

const AWKWARD = `it's "$(a)" *\nb`;

describeOnPosix('the watchdog', () => {
  let bundle;
  before(() => {
    bundle = join(tempFolder(), 'process.cjs');
    buildSync({
      entryPoints: [join(PROJECT_ROOT, 'src/core/process/index.ts')],
      bundle: true,
      platform: 'node',
      outfile: bundle,
    });
  });
  const startHost = (script, ...args) =>
    spawn(
      process.execPath,
      [
        '-e',
        `const { directExecutor, removeAfterExit } = require(process.argv[1]); ${script}`,
        bundle,
        ...args,
      ],
      { detached: true },
    );

  it('ends our commands and removes our folders when our whole group is killed', async () => {
    const folder = tempFolder({
      [`${AWKWARD}/locked/file`]: '',
      'cancelled/file': '',
      'linked/file': '',
    });
    symlinkSync(join(folder, 'linked'), join(folder, AWKWARD, 'link'));
    chmodSync(join(folder, AWKWARD, 'locked'), 0o500);
    const host = startHost(
      `removeAfterExit(process.argv[2]);
       removeAfterExit(process.argv[3])();
       directExecutor.run({ command: 'trap "" TERM; sleep 600 & echo $!; wait', cwd: '/', timeoutMs: 600000, onStdout: console.log });`,
      join(folder, AWKWARD),
      join(folder, 'cancelled'),
    );
    const pid = parseInt((await once(host.stdout, 'data'))[0]);

    process.kill(-host.pid, 'SIGKILL');

    await until(async () => !existsSync(join(folder, AWKWARD)) && !(await isAlive(pid)));
    assert.deepEqual(readdirSync(folder, { recursive: true }).sort(), [
      'cancelled',
      'cancelled/file',
      'linked',
      'linked/file',
    ]);
  });

  it('neither keeps us alive nor holds our output open, and an open, silent input does not either', async () => {
    const folder = tempFolder();
    const host = startHost(
      "removeAfterExit(process.argv[2]); directExecutor.run({ command: 'cat', cwd: '/', timeoutMs: 600000 });",
      folder,
    );

    const [status] = await once(host, 'close');

    assert.equal(status, 0);
    await until(() => !existsSync(folder));
  });

  for (const platform of ['linux', 'win32']) {
    it(`goes by the last whole message, in its form for ${platform}`, () => {
      const folder = tempFolder({ earlier: '', [AWKWARD]: '', it: '' });
      const { program, args, message } = watchdogProgram(platform);
      const [earlier, last, torn] = ['earlier', AWKWARD, "it's"].map((name) =>
        message([], [join(folder, name)]),
      );

      spawnSync(program, args, { input: earlier + last + torn.slice(0, torn.indexOf("/it'") + 4) });

      assert.deepEqual(readdirSync(folder).sort(), ['earlier', 'it']);
    });
  }

  it('refuses a relative path', () =>
    assert.throws(() => removeAfterExit('no-such-folder'), /not a path that may be removed/));
});
