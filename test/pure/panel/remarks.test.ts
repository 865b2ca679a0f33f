import assert from 'node:assert/strict';
import { measuredRemark } from '../../../src/extension/panel/views/remarks';
import { sentenceMarkdown } from '../../../src/extension/wording';

const place = { file: 'src/fee.js', line: 2 };
const fault = { ...place, original: '>=', replacement: '>' };
const NOTHING = { planted: 0, caught: 0, survivors: [], unrun: [], notExamined: [] };
const STRENGTHEN = 'Strengthen the tests';

describe('the row on planted faults', () => {
  const cases = [
    [{ planted: 3, caught: 3 }, 'good', 'Tests catch 3 of 3 planted faults', []],
    [
      { planted: 3, caught: 2, survivors: [fault] },
      'weak',
      'Tests catch 2 of 3 planted faults',
      [STRENGTHEN],
    ],
    [
      { planted: 3, caught: 3, unrun: [place] },
      'weak',
      'No test runs 1 changed line',
      [STRENGTHEN],
    ],
    [{ planted: 3, caught: 3, notExamined: [fault] }, 'open', '1 fault not examined', ['Go on']],
    [{ gap: 'The copy could not be built.' }, 'open', 'No fault could be planted', []],
    [{}, 'settled', 'No line to plant a fault in', []],
  ] as const;
  for (const [measured, ...expected] of cases) {
    it(`reads "${expected[1]}"`, () => {
      const { standing, title, steps } = measuredRemark({ ...NOTHING, ...measured });

      assert.deepEqual([standing, title, steps.map(({ label }) => label)], expected);
    });
  }
});

describe('a sentence in a hover', () => {
  it('shows names as code, and nothing else as markup', () => {
    assert.equal(
      sentenceMarkdown('`a[0](b)` could be ![x](y) <b> `'),
      '`a[0](b)` could be \\!\\[x\\]\\(y\\) \\<b\\> \\`',
    );
  });
});
