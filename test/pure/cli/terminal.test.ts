import assert from 'node:assert/strict';
import fc from 'fast-check';
import { printable, QUOTE_MARGIN } from '../../../src/cli/terminal';
import { listed, printableName, quoted } from '../../../src/core/util/wording';

const PIECES = [
  ...'a \n\r\t\0\x1b\x7f\x85\x9b\u2028\u202e\u2066\u200f\uffff',
  '[32m',
  '\udc80',
  '😀',
];
const hostileText = fc.string({ unit: fc.constantFrom(...PIECES) });
const SHOWS_AS_IT_IS = /^([ -~]|😀)*$/u;
const SEEDED = { seed: 1, numRuns: 200 };

describe('a printed name', () => {
  it('holds only what shows, alone, in a list or in backticks', () => {
    fc.assert(
      fc.property(hostileText, (name) => {
        for (const printed of [printableName(name), listed([name]), quoted(name)]) {
          assert.match(printed, SHOWS_AS_IT_IS);
        }
      }),
      SEEDED,
    );
  });

  it('keeps the letters of any script, and says what it replaced', () => {
    assert.equal(printableName('résumé/файл\n\x1b.md'), 'résumé/файл\\n\\u001b.md');
  });

  it('changes no value of a JSON line', () => {
    fc.assert(
      fc.property(hostileText, (name) => JSON.parse(printableName(JSON.stringify(name))) === name),
      SEEDED,
    );
  });
});

describe('a printed line', () => {
  it('holds no code for the terminal, and starts no line without the margin', () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        const lines = printable(text).replaceAll('\t', ' ').split(`\n${QUOTE_MARGIN}`);
        for (const line of lines) assert.match(line, SHOWS_AS_IT_IS);
      }),
      SEEDED,
    );
  });
});
