import { writeWhole } from '../../../src/core/edits';
import { assertBytes, assertRefused, block, bytes, patched, replaced, text } from './support';

const FILE = text('a', 'b', 'c');
const written = (before, content) => writeWhole({ path: 'f.txt', bytes: before }, content);

describe('an edit with the numbers of a read', () => {
  for (const [name, edit] of Object.entries({
    'in old_text': () => replaced(FILE, '2→b', '2→x'),
    'in new_text': () => replaced(FILE, 'b', '2→x'),
    'in a block': () => patched(FILE, block('2→b\n', 'x\n')),
    'in a hunk': () => patched(FILE, '@@\n 1→a\n-2→b\n+2→x\n'),
    'in a whole file': () => written(bytes(FILE), '1→a\n2→x\n3→c\n'),
    'in a new file': () => written(null, '40→a\n41→b\n'),
  })) {
    it(`is refused for them ${name}`, () => assertRefused(edit, /has line numbers/));
  }

  it('leaves alone what only looks like them', () => {
    assertBytes(replaced(FILE, 'c', '7→9 is a step'), text('a', 'b', '7→9 is a step'));
    assertBytes(replaced('1→a\n', 'a', 'a\n2→b'), '1→a\n2→b\n');
    assertBytes(written(null, '1|a\n2\tb\n3: c\n'), '1|a\n2\tb\n3: c\n');
  });
});

describe('an edit that misses by a character that looks the same', () => {
  for (const [name, line, given, says] of [
    ['a no-break space', 'say("a\u00a0b");', 'say("a b");', /U\+00A0.*U\+0020/],
    ['a quote in a part of a line', '\ufb01x(it\u2019s);', "(it's)", /U\+2019.*U\+0027/],
    ['a zero-width space', 'user\u200bName', 'userName', /U\+200B/],
    ["the model's own dash", 'a - b', 'a \u2013 b', /U\+002D.*U\+2013/],
    ['a decomposed accent', 'cafe\u0301', 'caf\u00e9', /U\+0065.*U\+00E9/],
    ['a tab', 'a\tb', 'a b', /U\+0009/],
  ] as const) {
    it(`names ${name}`, () =>
      assertRefused(
        () => replaced(text('first', line), given, 'new'),
        new RegExp(`Line 2 only looks the same.*${says.source}`),
      ));
  }
});
