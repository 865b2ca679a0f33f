import assert from 'node:assert/strict';
import { sandboxNote } from '../../../src/core/checks/sandbox-note';
import { secretVariables } from '../../../src/core/evidence/secrets';
import { bubblewrapArguments } from '../../../src/core/process/sandbox/bubblewrap-arguments';
import { inOrderOfEffect } from '../../../src/core/process/sandbox/confinement';
import { seatbeltProfile } from '../../../src/core/process/sandbox/seatbelt';

const folder = (path, access) => ({ path, access, isFolder: true });
const confinement = (rules, more = {}) => ({ rules, hasNetwork: true, isIsolated: false, ...more });

describe("the sandbox's rules", () => {
  it('put a deeper path later, and keep the last rule for a path', () => {
    const rules = [
      folder('/tmp/home', 'write'),
      folder('/tmp/home', 'read'),
      folder('/tmp', 'write'),
    ];

    assert.deepEqual(inOrderOfEffect(rules), [
      folder('/tmp', 'write'),
      folder('/tmp/home', 'read'),
    ]);
  });

  it('refuse the writes that an older bubblewrap cannot throw away', () => {
    const setup = { cwd: '/p', emptyFile: '/empty', isRoot: false, hasOverlays: false };

    const args = bubblewrapArguments(confinement([folder('/p', 'discard')]), setup).join(' ');

    assert.match(args, /--ro-bind \/p \/p/);
    assert.doesNotMatch(args, /overlay|--cap-add/);
  });

  it('make a macOS profile in which a path stays text', () => {
    const rules = [folder('/a "b\\', 'write'), { path: '/key', access: 'hidden', isFolder: false }];

    assert.deepEqual(seatbeltProfile(confinement(rules)).split('\n').slice(2), [
      '(deny file-write*)',
      '(allow file-write* (subpath "/dev"))',
      '(allow file-read-data (subpath "/a \\"b\\\\"))',
      '(allow file-write* (subpath "/a \\"b\\\\"))',
      '(deny file-read-data (literal "/key"))',
      '(deny file-write* (literal "/key"))',
    ]);
  });

  it('leave a sandboxed command on macOS no network at all, and strict tests the loopback', () => {
    const command = seatbeltProfile(confinement([], { hasNetwork: false, isIsolated: true }));
    const tests = seatbeltProfile(confinement([], { hasNetwork: false }));

    assert.match(command, /\(deny network\*\)/);
    assert.doesNotMatch(command, /allow network/);
    assert.match(tests, /\(deny network\*\)[^]*localhost/);
  });
});

describe('sandboxNote', () => {
  const optionFor = (output, level) => {
    const report = { exitCode: 1, tests: [], errors: [], output };
    return /--sandbox \w+/.exec(sandboxNote(report, level) ?? '')?.[0];
  };

  for (const [output, level, option] of [
    ['OSError: [Errno 30] Read-only file system', 'auto', '--sandbox off'],
    ["ENOENT: open '/home/me/.aws/credentials'", 'auto', '--sandbox off'],
    ['connect ECONNREFUSED', 'strict', '--sandbox auto'],
    ['connect ECONNREFUSED', 'auto', undefined],
    ['EROFS', undefined, undefined],
    ['expected 1 to equal 2', 'strict', undefined],
  ]) {
    it(`names ${option ?? 'no option'} for "${output}" under ${level ?? 'no sandbox'}`, () => {
      assert.equal(optionFor(output, level), option);
    });
  }
});

describe('secretVariables', () => {
  it('goes by the name, and leaves out a variable that names a file', () => {
    const secret = ['GITHUB_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'PGPASSWORD', 'SECRET_KEY_BASE'];
    const plain = ['PATH', 'PWD', 'MONKEY', 'GIT_CONFIG_KEY_0', 'TOKENIZERS_PARALLELISM'];
    const env = Object.fromEntries([...secret, ...plain].map((name) => [name, 'value']));

    assert.deepEqual([...secretVariables({ ...env, SSH_KEY: __filename }).keys()], secret);
  });
});
