import assert from 'node:assert/strict';
import { hunksBetween, revertHunks, unifiedPatch } from '../../../src/core/edits';
import { bytes, text } from './support';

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
