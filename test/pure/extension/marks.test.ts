import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hunksBetween, revertHunks } from '../../../src/core/edits';
import { followEdits } from '../../../src/extension/review/marks';

const text = (letters, end = '\n') => [...letters].map((letter) => letter + end).join('');
const follow = (baseline, saved, edited) =>
  followEdits(hunksBetween(baseline, saved), saved, edited);
/** Each letter is a line. A mark reads "line: old>new". */
const marks = (baseline, saved, edited) =>
  follow(text(baseline), text(saved), text(edited)).map(({ newStart, oldLines, newLines }) =>
    `${newStart}: ${oldLines.join('')}>${newLines.join('')}`.replaceAll('\n', ''),
  );

describe('review marks, as the user types', () => {
  it('moves a mark down when lines are added above it, and leaves those lines unmarked', () => {
    assert.deepEqual(marks('abc', 'aXc', '12aXc'), ['4: b>X']);
  });

  it('leaves unmarked a line that the user adds or changes right beside a mark', () => {
    assert.deepEqual(marks('abc', 'aXc', 'a1X2c'), ['3: b>X']);
    assert.deepEqual(marks('abc', 'aXc', '1X2'), ['2: b>X']);
  });

  it('takes typing inside a mark into it', () => {
    assert.deepEqual(marks('abc', 'aXYc', 'aX1Yc'), ['2: b>X1Y']);
  });

  it('joins two marks that one edit spans', () => {
    assert.deepEqual(marks('abcde', 'aXcYe', 'a1e'), ['2: bcd>1']);
  });

  it('drops a mark whose change was taken back by hand', () => {
    assert.deepEqual(marks('abcde', 'aXcYe', 'abcYe'), ['4: d>Y']);
    assert.deepEqual(marks('abc', 'ac', 'abc'), []);
    assert.deepEqual(marks('ac', 'aXc', 'ac'), []);
  });

  it('takes no byte that does not decode for typing', () => {
assert.deepEqual(marks('abc', 'aX\udce8', 'aX\ufffd'), ['2: bc>X\ufffd']);
assert.deepEqual(marks('a\udce8c', 'a\udce9c', 'a\ufffdc'), ['2: \udce8>\ufffd']);
});

it('keeps a removal in its place', () => {
    assert.deepEqual(marks('abcd', 'abd', '1abd'), ['4: c>']);
  });

  it('does not take the line ends that the editor evened out for typing', () => {
    const [mark, ...others] = follow('a\r\nb\nc\r\n', 'a\r\nX\nc\r\n', text('aXc', '\r\n'));
    assert.deepEqual([mark.newStart, mark.oldLines, others], [2, ['b\n'], []]);
  });

  it('keeps a change of line ends alone under review', () => {
    assert.equal(follow('a\r\nb\n', 'a\nb\n', 'a\nb\n').length, 1);
  });

  const lines = fc
    .array(fc.constantFrom(...'abcdef'), { maxLength: 12 })
    .map((letters) => text(letters));

  it('gives back the baseline when nothing was typed', () => {
    fc.assert(
      fc.property(
        lines,
        lines,
        (baseline, saved) => revertHunks(saved, follow(baseline, saved, saved)) === baseline,
      ),
      { seed: 1 },
    );
  });

  it('always marks lines that are really there, in order', () => {
    fc.assert(
      fc.property(lines, lines, lines, (baseline, saved, edited) => {
        let free = 0;
        for (const { newStart, newLines } of follow(baseline, saved, edited)) {
          const offset = (newStart - 1) * 2;
          assert.ok(
            offset >= free &&
              offset <= edited.length &&
              edited.startsWith(newLines.join(''), offset),
          );
          free = offset + newLines.length * 2;
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
