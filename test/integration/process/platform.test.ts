import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, quoteArgument, shellName } from '../../../src/core/process';
import { programCandidates } from '../../../src/core/process/find-program';
import { treeKillCommand } from '../../../src/core/process/platform';
import { descendantGroups, listProcesses } from '../../../src/core/process/process-table';
import { tempFolder } from '../../support/folders';
import { describeOnPosix, has } from './support';

describe('decisions for Windows', () => {
  it('names the shell', () =>
    assert.deepEqual([shellName('win32'), shellName('darwin')], ['cmd.exe', 'sh']));

  it('quotes so that cmd.exe finds no operator and no variable', () => {
    const quoted = [
      'test\\a.js',
      '',
      'a & b',
      'say "x" | y',
      'C:\\a b\\',
      'a\\"b',
      '%PATH%',
      'a\r\nb',
    ].map((text) => quoteArgument(text, 'win32'));

    assert.deepEqual(quoted, [
      'test\\a.js',
      '""',
      '"a & b"',
      '"say ""x"" | y"',
      '"C:\\a b\\\\"',
      '"a\\\\""b"',
      '"%%cd:~,%PATH%%cd:~,%"',
      '"a b"',
    ]);
  });

  it('finds a .cmd shim, but neither the script beside it nor a program in the working folder', () => {
    const env = { Path: '.;"C:\\Program Files\\node";', PathExt: '.EXE;.CMD' };

    assert.deepEqual(programCandidates('npm', env, 'win32'), [
      'C:\\Program Files\\node\\npm.exe',
      'C:\\Program Files\\node\\npm.cmd',
    ]);
    assert.deepEqual(programCandidates('rg.EXE', env, 'win32'), [
      'C:\\Program Files\\node\\rg.EXE',
    ]);
  });

  it("kills a tree with the system's own taskkill", () => {
    assert.deepEqual(treeKillCommand(42, { SystemRoot: 'D:\\Win' }), {
      program: 'D:\\Win\\System32\\taskkill.exe',
      args: ['/pid', '42', '/t', '/f'],
    });
  });
});

describeOnPosix('findProgram', () => {
  it('takes the first executable file on PATH', async () => {
    const folder = tempFolder({
      'plain/tool': '',
      'folder/tool/file': '',
      'first/tool': '',
      'second/tool': '',
    });
    for (const name of ['first', 'second']) chmodSync(join(folder, name, 'tool'), 0o755);
    const PATH = ['plain', 'folder', 'first', 'second'].map((name) => join(folder, name)).join(':');

    assert.equal(await findProgram('tool', { PATH }), join(folder, 'first/tool'));
    assert.equal(await findProgram('other', { PATH }), undefined);
  });
});

describeOnPosix('the process table', () => {
  it('is read through ps, as on macOS', async function () {
    if (!has('/bin/ps')) this.skip();

    const own = (await listProcesses('darwin')).find(({ pid }) => pid === process.pid);

    assert.deepEqual([own.parent, own.isZombie], [process.ppid, false]);
  });

  it("gives the groups of a command's descendants and no others", () => {
    const rows = [
      [30, 20, 30],
      [5, 1, 5],
      [10, 5, 10],
      [11, 1, 10],
      [20, 11, 20],
      [40, 5, 40],
    ].map(([pid, parent, group]) => ({ pid, parent, group }));

    assert.deepEqual(descendantGroups(rows, 10), [10, 20, 30]);
  });
});
