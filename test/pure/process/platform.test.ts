import assert from 'node:assert/strict';
import { quoteArgument, shellName } from '../../../src/core/process';
import { programCandidates } from '../../../src/core/process/find-program';
import { treeKillCommand } from '../../../src/core/process/platform';
import { descendantGroups } from '../../../src/core/process/process-table';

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

describe('descendantGroups', () => {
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
