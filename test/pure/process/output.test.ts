import assert from 'node:assert/strict';
import fc from 'fast-check';
import { OutputCleaner } from '../../../src/core/process/clean-output';
import { HeadAndTail } from '../../../src/core/process/head-and-tail';

function cleaned(...chunks) {
  const cleaner = new OutputCleaner();
  return chunks.map((chunk) => cleaner.push(chunk)).join('') + cleaner.end();
}

describe('OutputCleaner', () => {
  const cases = [
    ['keeps the last frame of a progress bar', '10%\r50%\r100%\ndone', '100%\ndone'],
    ['keeps a frame that nothing overwrote', 'a\rb\r', 'b'],
    ['reads CRLF as a line end', 'a\r\nb\r\r\n', 'a\nb\n'],
    ['reads a move to the first column as a new frame', '- wait\x1b[2K\x1b[1Gok\n', 'ok\n'],
    ['strips colours and cursor moves', '\x1b[38;5;1mred\x1b[0m\x1b[?25l\x1b(B\x1b7', 'red'],
    [
      'strips titles, and keeps the text of a link',
      '\x1b]0;title\x07\x1b]8;;file:///a\x1b\\text\x1b]8;;\x1b\\',
      'text',
    ],
    ['lets an unfinished escape swallow no more than its line', '\x1b]0;title\nnext', '\nnext'],
    ['drops control characters, but not tabs', 'a\0\x07\x08\x9b\tb', 'a\tb'],
  ];
  for (const [name, input, expected] of cases)
    it(name, () => assert.equal(cleaned(input), expected));

  it('gives the same text however the stream is split', () => {
    const chunk = fc.string({
      unit: fc.constantFrom('a', 'é', '\r', '\n', '\x1b', '[', ']', '1', 'm', 'G', '\x07', '\\'),
    });

    fc.assert(
      fc.property(fc.array(chunk), (chunks) => cleaned(...chunks) === cleaned(chunks.join(''))),
      { seed: 1, numRuns: 500 },
    );
  });

  it('keeps one frame of a progress bar that never ends its line', () => {
    const frames = Array.from({ length: 30_000 }, (_, index) => `\x1b[32m${index}\x1b[0m\r`);

    assert.equal(cleaned(...frames), '29999');
  });

  it('strips an escape that is split at the end of a very long line', () => {
    const line = 'x'.repeat(100_000);

    assert.equal(cleaned(`${line}\x1b[3`, '1my'), `${line}y`);
  });
});

describe('HeadAndTail', () => {
  it('keeps whole characters from both ends, within its limit, and counts the rest', () => {
    const chunks = fc.array(
      fc.string({ unit: fc.constantFrom('a', 'é', '€', '😀', '\n'), maxLength: 200, size: 'max' }),
      { maxLength: 12 },
    );

    fc.assert(
      fc.property(chunks, (texts) => {
        const kept = new HeadAndTail(200);
        for (const text of texts) kept.add(text);
        const whole = texts.join('');
        if (Buffer.byteLength(whole) <= 200) return assert.equal(kept.text(), whole);

        const [, upToCut, cut, tail] =
          /^([^]*)\[\.\.\. (\d+) bytes of output cut \.\.\.\]\n…?([^]*)$/.exec(kept.text());
        const head = whole.slice(0, whole.length - tail.length);
        const shown = Buffer.from(head).subarray(0, -Number(cut)).toString();
        assert.ok(whole.endsWith(tail));
        assert.equal(upToCut, shown.endsWith('\n') ? shown : `${shown}\n`);
        assert.ok(Buffer.byteLength(kept.text()) <= 200);
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});
