import assert from 'node:assert/strict';
import { describeMatches } from '../../../src/core/tools/matches';
import { pageOf } from '../../../src/core/tools/page';

const KEY = 'sk-0123456789abcdef';
const page = (lines, request = {}) =>
  pageOf('f', lines, { range: [1, Infinity], limit: 5000, secrets: [KEY], ...request });

describe('a page of a file', () => {
  it('numbers its lines, and counts the numbers against its room', () => {
    assert.equal(
      page(['a', '', '\tc', 'd'], { limit: 12 }).output,
      'f, lines 1-3 of 4:\n1→a\n2→\n3→\tc\n[There is more. Go on with start_line 4.]',
    );
  });

  it('leads through a long line, with nothing lost or repeated', () => {
    const line = Array.from({ length: 3000 }, (_, index) => `${index}😀`).join('');
    let read = '';
    let column;
    do {
      const { output, shown } = page([line], { column });
      read += output.split('\n')[1].replace(/^1→|…/g, '');
      column = Number(/start_column (\d+)/.exec(output)?.[1]);
      assert.deepEqual(shown.ranges, []);
    } while (column);

    assert.equal(read, line);
  });

  it('shows no part of a key', () => {
    assert.doesNotMatch(page([`key=${KEY} and more`], { column: 8 }).output, /abcdef/);
  });

  it('refuses a column past the end', () => {
    assert.throws(() => page(['abc'], { column: 9 }), /only 3 characters/);
  });
});

describe('the matches of a search', () => {
  const at = (path, line, offset = 0) => ({ path, line, offset });
  const describe = (matches, lines, layout = {}) =>
    describeMatches(
      { matches, more: false },
      { linesOf: async () => lines, context: 0, limit: 9000, secrets: [KEY], ...layout },
    );

  it('come with their context, each line once', async () => {
    const text = await describe([at('f', 1), at('f', 2), at('f', 6)], [...'abcdef'], {
      context: 1,
    });

    assert.equal(text, 'f:1: a\nf:2: b\n3- c\n--\n5- e\nf:6: f\n[3 matching lines in 1 file.]');
  });

  it('show the text around a match in a long line', async () => {
    const line = `${'é'.repeat(1000)}${KEY}needle${'x'.repeat(1000)}`;

    const text = await describe([at('f', 1, 2000 + KEY.length)], [line]);

    assert.match(text, /^f:1: \[column 911\] …é+\[redacted\]needlex+…\n/);
  });

  it('are counted by file where they do not fit', async () => {
    const text = await describe([at('f', 1), at('f', 2), at('g', 1), at('g', 2)], ['a', 'b'], {
      limit: 10,
    });

    assert.match(text, /^f:1: a\n\[4 matching lines in 2 files; 1 shown\..* g \(2\), f \(1\)\]$/);
  });
});
