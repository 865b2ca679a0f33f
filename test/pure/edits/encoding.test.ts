import assert from 'node:assert/strict';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { UsageError } from '../../../src/core/domain/errors';
import {
  applyDiff,
  checkEncoding,
  decodeText,
  encodeLike,
  hunksBetween,
  readable,
  revertHunks,
  unifiedPatch,
  writeWhole,
} from '../../../src/core/edits';
import { fuzzing } from '../../support/fuzz';
import {
  assertBytes,
  assertRefused,
  bytes,
  patched,
  patchedFiles,
  reader,
  replaced,
  text,
} from './support';

const replacedIn = (encoding, before, oldText, newText) =>
  replaced(before, oldText, newText, true, encoding);

/** The names are those of VS Code. */
const SAMPLES = [
  ['koi8r', 'Чтение файла настроек'],
  ['windows1250', 'Příliš žluťoučký kůň'],
  ['windows1251', 'Чтение файла настроек'],
  ['windows1252', '“don’t” – 5 € olé\\n'],
  ['gbk', '错误昞信息'],
  ['gb18030', '测试😀'],
  ['shiftjis', 'ソースを表示'],
  ['eucjp', '設定ファイルを読む'],
  ['euckr', '설정 파일을 읽는다'],
  ['cp950', '讀取設定檔的功能'],
];

describe('a file with a BOM', () => {
  for (const encoding of ['utf8', 'utf16le', 'utf16be']) {
    it(`is read and edited as ${encoding}, whatever is named`, () => {
      const file = (value) => iconv.encode(`\ufeffÜbung 😀\r\nsize = ${value}\r\n`, encoding);

      assert.equal(decodeText(file(1), 'koi8r'), 'Übung 😀\r\nsize = 1\r\n');
      assertBytes(replacedIn('koi8r', file(1), '1', 'größer'), file('größer'));
    });
  }
});

describe('a named encoding', () => {
  for (const [encoding, sample] of SAMPLES) {
    it(`reads and writes ${sample} in ${encoding}`, () => {
      const file = (value) => iconv.encode(`${sample}\r\nsize = ${value}\r\n`, encoding);

      assert.equal(decodeText(file(1), encoding), `${sample}\r\nsize = 1\r\n`);
      assertBytes(replacedIn(encoding, file(1), 'size = 1', `size = ${sample}`), file(sample));
    });
  }

  it('refuses a letter that it lacks, and stores no other in its place', async () => {
    const file = iconv.encode('čaj = x', 'windows1250');

    await assertRefused(() => replacedIn('windows1250', file, 'x', 'crème'), /1250[^]*U\+00E8/);
  });

  it('leaves a file that is valid UTF-8 in UTF-8', () => {
    assertBytes(replacedIn('windows1250', bytes('čaj = x'), 'x', 'crème'), 'čaj = crème');
  });

  it('holds for a file that is all ASCII, and for a new one', () => {
    const word = [0xc4, 0xc1];

    assertBytes(replacedIn('koi8r', bytes('x'), 'x', 'да'), word);
    assertBytes(writeWhole({ path: 'f', bytes: null, encoding: 'koi8r' }, 'да'), bytes(word, '\n'));
  });

  it('is never UTF-16, and adds no BOM', () => {
    for (const encoding of ['utf16le', 'utf8bom', 'no such name']) {
      assertBytes(replacedIn(encoding, bytes('x'), 'x', 'é'), 'é');
    }
  });

  it('is taken file by file in a diff', async () => {
    const change = (name) => text(`--- ${name}`, `+++ ${name}`, '@@ -1 +1 @@', '-x', '+да');

    const [first, second] = await applyDiff(change('a.c') + change('b.c'), {
      read: reader({ 'a.c': 'x\n', 'b.c': 'x\n' }),
      encodingOf: (path) => (path === 'a.c' ? 'koi8r' : undefined),
    });

    assertBytes(first.bytes, [0xc4, 0xc1, 0x0a]);
    assertBytes(second.bytes, 'да\n');
  });

  it('does not take the second byte of a character for a backslash', () => {
    for (const [encoding, sample] of [
      ['shiftjis', 'ソース表'],
      ['gbk', '错误昞'],
      ['cp950', '成功許可'],
    ]) {
      const file = (mark) => iconv.encode(`${sample} a${mark}b`, encoding);

      assert.ok(iconv.encode(sample, encoding).includes('\\'));
      assertBytes(replacedIn(encoding, file('\\'), '\\', '/'), file('/'));
    }
  });

  it('keeps a Shift-JIS character that has two codes', () => {
    const start = bytes(iconv.encode('テスト', 'shiftjis'), [0xed, 0x5c, 0xfa, 0x5c]);

    assertBytes(replacedIn('shiftjis', bytes(start, ' x'), 'x', 'y'), bytes(start, ' y'));
  });

  it('is a usage error if it is unknown or does not extend ASCII', () => {
    for (const name of ['utf8', 'UTF-8', 'utf8bom', 'KOI8-R', 'windows-1250']) checkEncoding(name);

    for (const name of ['klingon', '', 'utf16le', 'utf7', 'hex', 'constructor', '__proto__']) {
      assert.throws(() => checkEncoding(name), UsageError, name);
    }
  });
});

describe('a file that does not decode', () => {
  const E_ACUTE = [0xe9];

  for (const [encoding, sample] of SAMPLES) {
    it(`takes an ASCII edit in ${encoding}, even on the same line`, () => {
      const file = (value) => iconv.encode(`size = ${value} # ${sample}\n`, encoding);

      assertBytes(replaced(file(1), 'size = 1', 'size = 22'), file(22));
    });
  }

  it('refuses other characters, and names the option', () => {
    for (const [encoding, old, word] of [
      ['koi8r', 'привет', 'мир'],
      ['windows1250', 'čaj', 'crème'],
    ]) {
      assert.throws(() => replaced(iconv.encode(`${old} = x`, encoding), 'x', word), {
        message: /would write/,
        next: /--encoding/,
      });
    }
  });

  it('takes a diff that quotes its lines as they were shown', async () => {
    const file = (value) =>
      bytes('# caf', E_ACUTE, `\na = ${value} # `, [0xe8], `\nb = ${value}\n`);
    const removed = ['-a = 1 # \ufffd', '-b = 1'];
    const added = ['+a = 2 # \ufffd', '+b = 2'];

    assertBytes(await patched(file(1), text('@@', ' # caf\ufffd', ...removed, ...added)), file(2));
  });

  it('refuses to replace, remove, copy or swap the bytes that did not decode', async () => {
    const file = bytes('a = "', E_ACUTE, '"\nb = "', [0xe8], '"\n');
    const [first, second] = ['a = "\ufffd"\n', 'b = "\ufffd"\n'];

    for (const content of [`a = "e"\n${second}`, second, first + first + second, second + first]) {
      await assertRefused(() => writeWhole({ path: 'f', bytes: file }, content), /not known/);
    }
  });

  it('refuses to change what may be the second byte of a character', async () => {
    for (const [encoding, sample, oldText] of [
      ['shiftjis', '表', '\\'],
      ['shiftjis', 'ア', 'A'],
      ['gbk', '昞', '\\'],
      ['gb18030', '😀', '6'],
    ]) {
      const file = iconv.encode(`${sample} end`, encoding);

      await assertRefused(() => replaced(file, oldText, '/'), /part of the character/);
      await assertRefused(() => replaced(file, oldText, `/${oldText}`), /part of the character/);
    }
  });

  it('can be deleted by a diff', async () => {
    const diff = text('--- a/f', '+++ /dev/null', '@@ -1 +0,0 @@', '-caf\ufffd');

    assert.deepEqual(await patchedFiles({ f: bytes('caf', E_ACUTE, '\n') }, diff), { f: null });
  });

  it('shows what is UTF-8 in it, and a change of the rest', () => {
    const file = (byte) => bytes('größer ', [byte], '\n');

    assert.equal(readable(decodeText(file(0xff))), 'größer \ufffd\n');
    assert.match(unifiedPatch('f', file(0xe8), file(0xe9)), /-größer \ufffd\n\+größer \ufffd/);
  });

  it('gives exact bytes when a hunk is taken back, even into a UTF-8 version', () => {
    const before = bytes('caf', E_ACUTE, '\nsame\nn = 1\n');
    const after = bytes('café\nsame\nn = 2\n');
    const [first] = hunksBetween(decodeText(before), decodeText(after));

    const mixed = encodeLike(after, revertHunks(decodeText(after), [first]));

    assertBytes(mixed, bytes('caf', E_ACUTE, '\nsame\nn = 2\n'));
  });
});

describe('any text', () => {
  it('never gains U+FFFD, NUL or half a character', async () => {
    await assertRefused(() => replaced('x', 'x', '\ufffd'), /U\+FFFD/);
    await assertRefused(() => replaced('\ufffd x', 'x', '\ufffd'), /U\+FFFD/);
    await assertRefused(() => replaced('x', 'x', '\ud83d'), /U\+D83D/);
    await assertRefused(() => replaced('x', 'x', '\udce9'), /U\+DCE9/);
    await assertRefused(() => replaced('😀', '\ude00', 'x'), /U\+D83D/);
    await assertRefused(() => replaced('x', 'x', '\0'), /NUL/);
  });

  it('keeps a U+FFFD that it holds', () => assertBytes(replaced('\ufffd x', 'x', 'y'), '\ufffd y'));

  it('is binary with NUL bytes, in UTF-32, or with half a UTF-16 unit', () => {
    for (const content of [
      [0x61, 0, 0x62],
      [0xff, 0xfe, 0, 0, 0x61, 0, 0, 0],
      [0xfe, 0xff, 0x61],
    ]) {
      assert.equal(decodeText(bytes(content)), undefined);
    }
  });

  it('encodes to the bytes that it was decoded from', () => {
    const bom = fc.constantFrom([], [], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
    const named = fc.constantFrom(undefined, ...SAMPLES.map(([encoding]) => encoding));
    const piece = fc.oneof(
      fc.uint8Array({ min: 1, maxLength: 6 }),
      fc.constantFrom('é', '\ufeff', '💀', '\ufffd', 'a\\'),
    );
    fc.assert(
      fc.property(bom, named, fc.array(piece), (start, encoding, pieces) => {
        const original = bytes(start, ...pieces);
        const decoded = decodeText(original, encoding);
        fc.pre(decoded !== undefined);
        assertBytes(encodeLike(original, decoded, encoding), original);
      }),
      fuzzing(1000),
    );
  });
});
