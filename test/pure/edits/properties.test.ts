import assert from 'node:assert/strict';
import { applyPatch, createPatch } from 'diff';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { Refusal } from '../../../src/core/domain/errors';
import { applyDiff, hunksBetween, revertHunks, unifiedPatch } from '../../../src/core/edits';
import { fuzzing } from '../../support/fuzz';
import { assertBytes, beginPatch, block, bytes, patched, reader, replaced, text } from './support';

const ENCODINGS = [
  { name: 'utf8', start: '', word: 'naïve😀' },
  { name: 'utf8', start: '\ufeff', word: 'naïve' },
  { name: 'utf16le', start: '\ufeff', word: '上😀' },
  { name: 'utf16be', start: '\ufeff', word: '上😀' },
  { name: 'cp1252', start: '', word: 'naïve€' },
  { name: 'gbk', start: '', word: '错误昞信息' },
  { name: 'shift_jis', start: '', word: 'ソース表' },
];
const lineEnd = fc.constantFrom('\n', '\r\n');
const someText = (line, end) =>
  fc
    .tuple(fc.array(fc.tuple(line, end), { maxLength: 14 }), fc.constantFrom('', 'p', 'z'))
    .map(([lines, last]) => lines.flat().join('') + last);
const anyText = someText(fc.constantFrom('p', 'q', '', '  p', 'r\rs', '}'), lineEnd);
const trickyText = someText(
  fc.constantFrom(
    'p',
    '',
    ' p',
    '-- note',
    '++ count',
    '@@',
    '```',
    '- ',
    '--',
    ' Item',
    '\\ a b',
    '...',
  ),
  fc.constant('\n'),
);

describe('properties of edits', () => {
  const editors = {
    edit_file: (file, word, named) => replaced(file, 'OLD', `NEW ${word}\nMORE`, false, named),
    'a loose edit_file': (file, word, named) =>
      replaced(file, 'OLD  ', `NEW ${word}\nMORE`, false, named),
    'a unified diff': (file, word, named) =>
      patched(file, text('@@ -99 +99 @@', '-OLD', `+NEW ${word}`, '+MORE'), named),
    'a block': (file, word, named) => patched(file, block('OLD\n', `NEW ${word}\nMORE\n`), named),
    'a patch': (file, word, named) =>
      patched(file, beginPatch('*** Update File: f', '-OLD', `+NEW ${word}`, '+MORE'), named),
  };
  for (const [editor, edit] of Object.entries(editors)) {
    it(`${editor} changes only its span, in any encoding and with any line ends`, () =>
      fc.assert(
        fc.asyncProperty(
          fc.constantFrom(...ENCODINGS),
          anyText,
          lineEnd,
          anyText,
          async ({ name, start, word }, head, end, tail) => {
            const file = (span) =>
              iconv.encode(`${start}${head} ${word}\n${span}${end}${tail}`, name);
            const original = file('OLD');

            assertBytes(await edit(original, word, name), file(`NEW ${word}${end}MORE`));
            assertBytes(await edit(original, 'ASCII', undefined), file(`NEW ASCII${end}MORE`));
            assertBytes(original, file('OLD'));
          },
        ),
        fuzzing(100),
      ));
  }

  it("applies another tool's diff of any two texts, with any amount of context", () =>
    fc.assert(
      fc.asyncProperty(
        trickyText,
        trickyText,
        fc.integer({ min: 1, max: 3 }),
        async (before, after, context) => {
          fc.pre(before !== after);
          assertBytes(
            await patched(before, createPatch('f.txt', before, after, '', '', { context })),
            after,
          );
        },
      ),
      fuzzing(300),
    ));

  it('writes patches that another tool applies', () =>
    fc.assert(
      fc.property(trickyText, trickyText, (before, after) => {
        fc.pre(before !== after);
        assert.equal(applyPatch(before, unifiedPatch('f', bytes(before), bytes(after))), after);
      }),
      fuzzing(300),
    ));

  it('answers any jumble of marks with files or a refusal', () => {
    const line = fc.constantFrom(
      '@@',
      '@@ p',
      '@@ -1,2 +1,2 @@',
      '@@ -0,0 +1 @@',
      '--- f',
      '+++ f',
      '--- /dev/null',
      '+++ /dev/null',
      'diff --git a/f b/g',
      'rename to g',
      '*** Update File: f',
      '*** Add File: g',
      '*** Move to: g',
      '*** End of File',
      '<<<<<<< SEARCH',
      '=======',
      '>>>>>>> REPLACE',
      'f',
      'p',
      ' p',
      '-p',
      '-q',
      '+x',
      '+',
      '-',
      '',
      '```',
      '\\ No newline at end of file',
    );
    return fc.assert(
      fc.asyncProperty(anyText, fc.array(line, { maxLength: 12 }), async (file, lines) => {
        const outcome = await applyDiff(lines.join('\n'), { read: reader({ f: file }) }).catch(
          (error) => error,
        );
        assert.ok(outcome instanceof Refusal || outcome.length > 0, outcome);
      }),
      fuzzing(300),
    );
  });

  it('takes hunks back, all at once or some and then the rest', () =>
    fc.assert(
      fc.property(anyText, anyText, fc.func(fc.boolean()), (before, after, isChosen) => {
        const hunks = hunksBetween(before, after);
        const partly = revertHunks(after, hunks.filter((_, index) => isChosen(index)).reverse());

        assert.equal(revertHunks(after, hunks), before);
        assert.equal(revertHunks(partly, hunksBetween(before, partly)), before);
      }),
      fuzzing(300),
    ));
});
