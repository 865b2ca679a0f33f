import assert from 'node:assert/strict';
import iconv from 'iconv-lite';
import {
  hunksBetween,
  mergeBytes,
  mergeText,
  revertHunks,
  unifiedPatch,
} from '../../../src/core/edits';
import { assertBytes, bytes, text } from './support';

const numbered = (count, line) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

describe('hunksBetween', () => {
  it('gives changed lines with their ends and no context', () => {
    assert.deepEqual(hunksBetween('p\nq\r\nr\ns\nt', 'p\nQ\r\nr\nt'), [
      { oldStart: 2, oldLines: ['q\r\n'], newStart: 2, newLines: ['Q\r\n'] },
      { oldStart: 4, oldLines: ['s\n'], newStart: 4, newLines: [] },
    ]);
  });

  it('keeps thousands of scattered changes apart', () => {
    const [before, after] = [
      numbered(20_000, String),
      numbered(20_000, (index) => (index % 10 === 0 ? 'x' : index)),
    ];
    const hunks = hunksBetween(before, after);
    assert.equal(hunks.length, 2000);
    assert.equal(revertHunks(after, hunks), before);
  });

  it('stays correct for large texts with no line in common to go by', () => {
    const [before, after] = [
      numbered(20_000, (index) => index % 2),
      numbered(20_000, (index) => (index * index) % 7),
    ];
    assert.equal(revertHunks(after, hunksBetween(before, after)), before);
  });
});

describe('merging', () => {
  const BASE = text('p', 'q', 'r');

  it('takes changes that are apart, and the same change once', () => {
    assert.equal(mergeText(BASE, text('P', 'q', 'r'), text('p', 'q', 'R')), text('P', 'q', 'R'));
    assert.equal(mergeText(BASE, text('P', 'q', 'r'), text('P', 'q', 'R')), text('P', 'q', 'R'));
  });

  it('reports changes that overlap or touch', () => {
    assert.equal(mergeText(BASE, text('p', '1', 'r'), text('p', '2', 'r')), undefined);
    assert.equal(mergeText(BASE, text('P', 'q', 'r'), text('p', 'Q', 'r')), undefined);
    assert.equal(mergeText(BASE, BASE + '1\n', BASE + '2\n'), undefined);
  });

  for (const [encoding, start] of [
    ['utf8', '\ufeff'],
    ['utf16le', '\ufeff'],
    ['utf16be', '\ufeff'],
    ['gbk', ''],
  ]) {
    it(`keeps the bytes of ${encoding}`, () => {
      const file = (first, last) => iconv.encode(`${start}${first}\r\n上面\n${last}`, encoding);
      assertBytes(mergeBytes(file('p', 'r'), file('甲', 'r'), file('p', '乙')), file('甲', '乙'));
    });
  }

  it('reports a conflict rather than mix encodings or merge binary files', () => {
    assert.equal(
      mergeBytes(bytes(BASE), bytes('é\nq\nr\n'), bytes('p\nq\n', [0xe9], '\n')),
      undefined,
    );
    assert.equal(mergeBytes(bytes('p\n\0\nr'), bytes('P\n\0\nr'), bytes('p\n\0\nR')), undefined);
    assertBytes(mergeBytes(bytes('\0'), bytes('\0'), bytes('\0p')), '\0p');
  });
});

describe('unifiedPatch', () => {
  it('shows three lines of context', () => {
    const before = numbered(9, String);
    assert.equal(
      unifiedPatch('f', bytes(before), bytes(before.replace('4', 'x'))),
      text('--- a/f', '+++ b/f', '@@ -2,7 +2,7 @@', ' 1', ' 2', ' 3', '-4', '+x', ' 5', ' 6', ' 7'),
    );
  });

  it('shows a new file', () => {
    assert.equal(
      unifiedPatch('f', null, bytes('p')),
      text('--- /dev/null', '+++ b/f', '@@ -0,0 +1,1 @@', '+p', '\\ No newline at end of file'),
    );
  });

  it('says in one line what has no lines to show', () => {
    assert.equal(unifiedPatch('f', bytes('\0'), null), 'Binary file f was deleted\n');
    assert.equal(
      unifiedPatch('f', bytes('p'), bytes('\ufeffp')),
      'The encoding of f was changed\n',
    );
  });
});
