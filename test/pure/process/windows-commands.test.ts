import assert from 'node:assert/strict';
import { orphanKillCommand } from '../../../src/core/process/platform';
import { watchdogProgram } from '../../../src/core/process/watchdog';
import { expandCommand } from '../../../src/core/project';
import { windowsShim } from '../../../src/core/runners/shims';

describe('on Windows', () => {
  it('a shim is ASCII, whatever the paths hold', () => {
    const hook = 'C:\\Users\\José\\go.cjs';

    const { script, env } = windowsShim('go', ['C:\\Program Files\\node.exe', hook], { A: '1' });

    assert.deepEqual(script.split('\r\n').slice(2), [
      'set "A=1"',
      '"C:\\Program Files\\node.exe" "%PROOFLOOP_GO_WORD_1%" %*',
      '',
    ]);
    assert.deepEqual(env, { PROOFLOOP_GO_WORD_1: hook });
  });

  it('a backslash in a command parts folders', async () => {
    const programsOf = async (command, platform) =>
      (await expandCommand('no-such-folder', command, platform)).stages.map(
        ({ program }) => program,
      );

    assert.deepEqual(await programsOf('.\\mvnw.cmd test', 'win32'), ['mvnw']);
    assert.deepEqual(
      await programsOf('.venv\\Scripts\\python -m pytest', 'win32'),
      await programsOf('.venv/bin/python -m pytest', 'linux'),
    );
    assert.deepEqual(await programsOf('py\\test', 'linux'), ['pytest']);
  });

  it('the watchdog ends only children that were made while their parent was ours', () => {
    const parents = [{ id: 42, since: 1000 }];

    const { program, args } = orphanKillCommand(parents, { SystemRoot: 'D:\\Win' });

    assert.equal(program, 'D:\\Win\\System32\\WindowsPowerShell\\v1.0\\powershell.exe');
    assert.match(args.at(-1), /ParentProcessId=42'.*-ge 1000 -and .*DIED_AT.*taskkill\.exe' \/pid/);
    const killIn = (groups) => JSON.parse(watchdogProgram('win32').message(groups, [])).kill;
    assert.deepEqual(killIn(parents), orphanKillCommand(parents, process.env));
    assert.equal(killIn([]), undefined);
  });
});
