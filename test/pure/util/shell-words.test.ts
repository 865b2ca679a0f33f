import assert from 'node:assert/strict';
import fc from 'fast-check';
import { quoteWord, splitCommand } from '../../../src/core/util/shell-words';
import { fuzzing } from '../../support/fuzz';
import { shellCommands } from '../../support/shell-commands';

const texts = (words) => words.map(({ text }) => text);
const wordsOf = (command) => splitCommand(command)?.map(({ words }) => texts(words));
const lastWord = (command) => splitCommand(command)[0].words.at(-1);

describe('splitCommand', () => {
  it('splits at every operator, with or without spaces', () => {
    const segments = splitCommand('a&&b || c;d|e & f\ng');

    assert.deepEqual(
      segments.map(({ words, operator }) => `${words[0].text}${operator ?? ''}`),
      ['a&&', 'b||', 'c;', 'd|', 'e&', 'f\n', 'g'],
    );
  });

  it('takes off quotes and escapes', () => {
    assert.deepEqual(wordsOf(String.raw`a 'b; c' "d\"\e" f\ g '' h#i # j`), [
      ['a', 'b; c', 'd"\\e', 'f g', '', 'h#i'],
    ]);
  });

  it('joins continued lines', () =>
    assert.deepEqual(wordsOf('a \\\n b\\\nc &&\n d'), [['a', 'bc'], ['d']]));

  it('sets assignments and redirections apart from the words', () => {
    const [{ assignments, words, redirections }] = splitCommand('A=1 B="x y" run C=2 2>&1 >> log');

    assert.deepEqual(
      [texts(assignments), texts(words)],
      [
        ['A=1', 'B=x y'],
        ['run', 'C=2'],
      ],
    );
    assert.deepEqual(
      redirections.map(({ operator, target }) => [operator, target.text]),
      [
        ['2>&', '1'],
        ['>>', 'log'],
      ],
    );
  });

  it('says where a word stands, and keeps a substitution in one word', () => {
    assert.deepEqual(lastWord('run $(a ")" | b)'), {
      text: '$(a ")" | b)',
      start: 4,
      end: 16,
      expands: true,
      glob: false,
    });
  });

  it('marks the words that the shell would change', () => {
    for (const word of ['$a', '"${a}"', '`a`', '"$(a)"', '~', '~/a', 'a=~/b', '{a,b}', 'x{1..3}'])
      assert.ok(lastWord(`run ${word}`).expands, word);
    for (const word of ["'$a'", '\\$a', '"~"', 'HEAD~1', 'HEAD@{1}', '"{a,b}"', 'main..@{u}'])
      assert.ok(!lastWord(`run ${word}`).expands, word);
    assert.deepEqual(
      ['*.js', 'a?', '[ab]', '"*"', '\\*'].map((word) => lastWord(`run ${word}`).glob),
      [true, true, true, false, false],
    );
  });

  it('gives up on what is not plain, or not valid', () => {
    const commands = [
      '(a)',
      'a <(b)',
      '{ a; }',
      'a() { b; }',
      'if a; then b; fi',
      '! a',
      'a <<E',
      "a 'b",
      'a "b',
      'a $(b',
      'a \\',
      'a &&',
      '; a',
      'a ;; b',
      'a >',
      'a\0',
    ];

    assert.deepEqual(commands.filter(splitCommand), []);
  });

  it('reads deep nesting and long input without recursion or backtracking', () => {
    assert.equal(splitCommand(`a ${'$('.repeat(100_000)}`), undefined);
    assert.equal(wordsOf(`a ${'{'.repeat(100_000)} ${'b '.repeat(20_000)}`)[0].length, 20_002);
  });
});

describe('splitCommand, fuzzed', () => {
  it('never throws, and places its words in order inside the command', () => {
    fc.assert(
      fc.property(fc.oneof(shellCommands, fc.string({ unit: 'binary' })), (command) => {
        const places = (splitCommand(command) ?? []).flatMap(({ words }) =>
          words.flatMap(({ start, end }) => [start, end]),
        );
        return [...places, command.length].every(
          (place, index) => place >= (places[index - 1] ?? 0),
        );
      }),
      fuzzing(3000),
    );
  });

  it('reads back any word that quoteWord wrote', () => {
    fc.assert(
      fc.property(shellCommands, (command) => {
        const text = command.slice(2);
        assert.deepEqual(splitCommand(quoteWord(text))[0].words, [
          { text, start: 0, end: quoteWord(text).length, expands: false, glob: false },
        ]);
      }),
      fuzzing(1000),
    );
  });
});
