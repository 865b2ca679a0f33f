import assert from 'node:assert/strict';
import { win32 } from 'node:path';
import fc from 'fast-check';
import { decodeNames, encodeNames } from '../../../src/core/workspace/disk/names';
import { pathWithin } from '../../../src/core/util/paths';
import {
  despiteLocks,
  fileMode,
  isGitFolderName,
  isReservedName,
  linkMethod,
} from '../../../src/core/workspace/disk/platform';

describe('decisions for Windows', () => {
  it('compares paths without regard to case, and knows another drive is outside', () => {
    assert.equal(pathWithin('c:\\Work\\app', 'C:\\work\\APP\\src\\a.js', win32), 'src/a.js');
    for (const path of ['D:\\Work\\app\\a.js', 'C:\\Work\\app2\\a.js', '\\\\server\\share\\a.js'])
      assert.equal(pathWithin('C:\\Work\\app', path, win32), undefined);
  });

  it('knows .git by all its names', () => {
    for (const name of ['.git', '.GIT', '.git. ', 'GIT~1', '.git::$INDEX_ALLOCATION', '.g\u200cit'])
      assert.ok(isGitFolderName(name), name);
    for (const name of ['.github', '.gitignore', 'git']) assert.ok(!isGitFolderName(name), name);
  });

  it('refuses devices and streams there alone', () => {
    for (const name of ['NUL', 'con.txt', 'a.txt:stream', 'a.txt.'])
      assert.deepEqual(
        [isReservedName(name, 'win32'), isReservedName(name, 'linux')],
        [true, false],
      );
    assert.equal(isReservedName('console.js', 'win32'), false);
  });

  it('links with what needs no privilege, and has no executable bit', () => {
    assert.deepEqual(
      [linkMethod(true, 'win32'), linkMethod(false, 'win32'), linkMethod(true, 'darwin')],
      ['junction', 'copy', 'symlink'],
    );
    assert.deepEqual([fileMode(0o755, 'win32'), fileMode(0o755, 'linux')], ['file', 'executable']);
  });

  it('waits out a locked file', async () => {
    const lockedTwice = () => {
      let tries = 0;
      return async () =>
        ++tries > 2
          ? 'written'
          : Promise.reject(Object.assign(new Error('locked'), { code: 'EBUSY' }));
    };
    assert.equal(await despiteLocks(lockedTwice(), 'win32'), 'written');
    await assert.rejects(despiteLocks(lockedTwice(), 'linux'), /locked/);
  });
});

describe('file names', () => {
  it('keep their bytes, valid UTF-8 or not', () => {
    const piece = fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      fc.constantFrom('é', '😀', '💀').map((text) => Buffer.from(text)),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const bytes = Buffer.concat(pieces);
        assert.deepEqual(encodeNames(decodeNames(bytes)), bytes);
      }),
      { seed: 1 },
    );
  });
});
