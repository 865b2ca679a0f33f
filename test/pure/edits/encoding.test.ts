import assert from 'node:assert/strict';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { decodeText, encodeLike } from '../../../src/core/edits';
import { fuzzing } from '../../support/fuzz';
import { assertBytes, assertRefused, bytes, replaced } from './support';

describe('encodings', () => {
  const samples = [
    ['utf16le', '\ufeffÜbung 😀'],
    ['utf16be', '\ufeffÜbung 😀'],
    ['utf8', '\ufeffÜbung 😀'],
    ['cp1252', 'résumés'],
    ['cp1252', 'Grüße'],
    ['cp1252', '“don’t” – 5 €'],
    ['cp1252', 'ação'],
    ['cp1252', '"olé\\n"'],
    ['gbk', '读取配置文件'],
    ['gbk', '测试'],
    ['gbk', '错误昞信息'],
    ['shift_jis', '表'],
    ['shift_jis', 'ソースを表示'],
    ['shift_jis', '機能テスト'],
    ['euc-jp', '設定ファイルを読む'],
    ['euc-kr', '설정 파일을 읽는다'],
    ['big5', '讀取設定檔的功能'],
    ['cp1251', 'Чтение файла настроек'],
  ];
  for (const [encoding, sample] of samples) {
    it(`reads and edits ${sample.trim()} in ${encoding}`, () => {
      const file = (value) => iconv.encode(`${sample}\r\nsize = ${value}\r\n`, encoding);
      const visible = sample.replace('\ufeff', '');

      assert.equal(decodeText(file(1)), `${visible}\r\nsize = 1\r\n`);
      assertBytes(replaced(file(1), 'size = 1', `size = ${visible}`), file(visible));
    });
  }

  it('does not take the second byte of a character for a backslash', () => {
    for (const [encoding, sample] of [
      ['shift_jis', 'ソース表'],
      ['gbk', '错误昞'],
      ['big5', '成功許可'],
    ]) {
      assert.ok(iconv.encode(sample, encoding).includes('\\'));
      assertBytes(
        replaced(iconv.encode(`${sample} a\\b`, encoding), '\\', '/', true),
        iconv.encode(`${sample} a/b`, encoding),
      );
    }
  });

  it('keeps a Shift-JIS character that has two codes', () => {
    const start = bytes(iconv.encode('テスト', 'shift_jis'), [0xed, 0x5c, 0xfa, 0x5c]);
    assertBytes(replaced(bytes(start, ' \\'), '\\', '/'), bytes(start, ' /'));
  });

  it('keeps a stray byte in a UTF-8 file, and still writes UTF-8', () => {
    assertBytes(
      replaced(bytes('größer ', [0xff], ' als'), 'als', 'für'),
      bytes('größer ', [0xff], ' für'),
    );
  });

  it('refuses text that the encoding cannot hold', async () => {
    await assertRefused(
      () => replaced(bytes('ol', [0xe9], ' x'), 'x', '→'),
      /Windows-1252[^]*U\+2192/,
    );
    await assertRefused(
      () => replaced(iconv.encode('测试 x', 'gbk'), 'x', '😀'),
      /GBK[^]*U\+1F600/,
    );
  });

  it('never writes U+FFFD or NUL', async () => {
    await assertRefused(() => replaced('x', 'x', '\ufffd'), /U\+FFFD/);
    await assertRefused(() => replaced('x', 'x', '\ud83d'), /U\+D83D/);
    await assertRefused(() => replaced('😀', '\ude00', 'x'), /U\+D83D/);
    await assertRefused(() => replaced('x', 'x', '\0'), /NUL/);
  });

  it('edits a file that already holds U+FFFD', () =>
    assertBytes(replaced('\ufffd x', 'x', 'y'), '\ufffd y'));

  it('takes NUL bytes, UTF-32 and half a UTF-16 unit for binary', () => {
    for (const content of [
      [0x61, 0, 0x62],
      [0xff, 0xfe, 0, 0, 0x61, 0, 0, 0],
      [0xfe, 0xff, 0x61],
    ]) {
      assert.equal(decodeText(bytes(content)), undefined);
    }
  });

  it('encodes whatever it decoded to the same bytes', () => {
    const bom = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
    const piece = fc.oneof(
      fc.uint8Array({ min: 1, maxLength: 6 }),
      fc.constantFrom('é', '\ufeff', '\uef80', '\ufffd', 'a\\'),
    );
    fc.assert(
      fc.property(bom, fc.array(piece), (start, pieces) => {
        const original = bytes(start, ...pieces);
        const decoded = decodeText(original);
        fc.pre(decoded !== undefined);
        assertBytes(encodeLike(original, decoded), original);
      }),
      fuzzing(300),
    );
  });
});
