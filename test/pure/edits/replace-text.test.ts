import assert from 'node:assert/strict';
import { LIMITS } from '../../../src/core/domain/limits';
import { assertBytes, assertRefused, bytes, replaced, text } from './support';

describe('replaceText', () => {
  const applied = {
    'matches LF text in a CRLF file and writes CRLF': [
      'p\r\nq\r\nr\r\n',
      'p\nq',
      'p\n1\n2',
      'p\r\n1\r\n2\r\nr\r\n',
    ],
    'matches CRLF text in an LF file and writes LF': ['p\nq\n', 'p\r\nq', '1\r\n2', '1\n2\n'],
    'gives a split line the end that it had': ['p\nq\r\nr\n', 'q', '1\n2', 'p\n1\r\n2\r\nr\n'],
    'takes a whole CRLF when the match starts on a line end': [
      'p\r\nq\r\n',
      '\nq',
      ' q',
      'p q\r\n',
    ],
    'keeps each mixed line end inside the span': [
      'p\r\nq\nr\r\ns',
      'p\nq\nr\ns',
      '0\np\nq\nR\ns',
      '0\r\np\r\nq\nR\r\ns',
    ],
    'treats a lone CR as data': ['p\rq\nr\n', 'q\nr', 'Q\nR', 'p\rQ\nR\n'],
    'adds no final newline': ['p\r\nq', 'q', 'q\nr', 'p\r\nq\r\nr'],
    'adds no final newline when old_text has one that the file lacks': [
      'p\nq',
      'q\n',
      'Q\n',
      'p\nQ',
    ],
    'keeps one BOM when line 1 changes': ['\ufeffp\nq\n', 'p', 'P', '\ufeffP\nq\n'],
    'keeps one BOM when the model copies it': [
      '\ufeffpp q\n',
      '\ufeffpp',
      '\ufeffP',
      '\ufeffP q\n',
    ],
    'writes replacement patterns literally': ['v\n', 'v', "$& $$ $' $` $1", "$& $$ $' $` $1\n"],
    'never unescapes entities': ['&lt;\n', '&lt;', '&amp; &apos;', '&amp; &apos;\n'],
    'prefers the exact match to a looser one': [
      '\tgo(1)\n  go(1)\n',
      '  go(1)',
      '  go(2)',
      '\tgo(1)\n  go(2)\n',
    ],
    'keeps the trailing spaces of a line that does not change': [
      'p  \nq\n',
      'p\nq',
      'p\nQ',
      'p  \nQ\n',
    ],
    'forgives blank lines around both texts': ['p\nq\nr\n', '\nq \n\n', '\nQ\n\n', 'p\nQ\nr\n'],
    'restores lost indentation': [
      '  if p:\n    q\n',
      'if p:\n  q',
      'if p:\n  if r:\n    q\ns',
      '  if p:\n    if r:\n      q\n  s\n',
    ],
    'takes surplus indentation off': [
      'if p:\n  q\n',
      '    if p:\n      q',
      '    if p:\n      r',
      'if p:\n  r\n',
    ],
    'writes tabs for four spaces': [
      '\tp {\n\t}\n',
      '    p {\n    }',
      '    p {\n        q\n    }',
      '\tp {\n\t\tq\n\t}\n',
    ],
    'writes tabs for two spaces': [
      'p {\n\tq\n}\n',
      'p {\n  q\n}',
      'p {\n  r {\n    q\n  }\n}',
      'p {\n\tr {\n\t\tq\n\t}\n}\n',
    ],
    'writes spaces for tabs': [
      'p {\n  q\n}\n',
      'p {\n\tq\n}',
      'p {\n\tr {\n\t\tq\n\t}\n}',
      'p {\n  r {\n    q\n  }\n}\n',
    ],
    "writes the file's width of indentation": [
      'p:\n    q\n',
      'p:\n  q',
      'p:\n  r:\n    q',
      'p:\n    r:\n        q\n',
    ],
  };
  for (const [name, [before, oldText, newText, after]] of Object.entries(applied)) {
    it(name, () => assertBytes(replaced(before, oldText, newText), after));
  }

  it('replaces all matches once, each with its own line end', () => {
    assertBytes(replaced('p\r\npp\n', 'p', 'p\np', true), 'p\r\np\r\np\npp\np\n');
  });

  it('replaces all loose matches, each at its own indentation', () => {
    assertBytes(replaced('  p\n  q\n\tp\n\tq\n', 'p\nq', 'r', true), '  r\n\tr\n');
  });

  const refused = {
    'several matches, with their lines': [
      text('go', 'stop', 'go'),
      'go',
      'run',
      /2 places in f\.txt, at lines 1, 3\./,
    ],
    'matches that overlap': ['ababa\n', 'aba', 'x', /2 places/],
    'several loose matches': [text(' p', ' q', '\tp', '\tq'), 'p\nq', 'r', /lines 1, 3/],
    'very many matches, without listing them all': [
      'p\n'.repeat(500),
      'p',
      'q',
      /more than 20 places[^]*20 and later/,
    ],
    'a near match, showing the real lines': [
      text('start()', 'wait(250)', 'end()'),
      'start()\nwait(25)',
      'go()',
      /2→wait\(250\)[^]*expects: wait\(25\)/,
    ],
    'a near match of one line, far down': [
      '\n'.repeat(80) + 'retry(count, delay)\n',
      'retry(count, pause)',
      'x',
      /81→retry\(count, delay\)/,
    ],
    'a difference of whitespace inside a line': ['say("a  b")\n', 'say("a b")', 'x', /not found/],
    'a difference of quotes': ['say(“a”)\n', 'say("a")', 'x', /not found/],
    'an edit that is already made, saying so': [
      text('p', 'limit = 2'),
      'limit = 1',
      'limit = 2',
      /already in the file, at line 2/,
    ],
    'a change of indentation that is already made': ['p\n    q\n', 'p\n  q', 'p\n    q', /already/],
    'empty old text': ['p\n', '', 'q', /empty/],
    'blank old text that is not there': ['p\n\nq\n', '  ', 'r', /not found/],
    'old text equal to the new': ['p\n', 'p', 'p', /same/],
    'a binary file': [bytes('GIF89a', [1, 0, 1, 0]), 'GIF', 'PNG', /binary/],
    'an edit past the limit': ['p\n', 'p', 'q'.repeat(LIMITS.diffBytes), /limit of 4 MiB/],
  };
  for (const [name, [before, oldText, newText, reason]] of Object.entries(refused)) {
    it(`refuses ${name}`, () => assertRefused(() => replaced(before, oldText, newText), reason));
  }

  it('refuses a replace-all whose result would be past the limit', () =>
    assertRefused(
      () => replaced('p'.repeat(10_000), 'p', 'q'.repeat(100_000), true),
      /limit of 32 MiB/,
    ));

  it('searches for long, repetitive text without quadratic work', async () => {
    const run = 'p'.repeat(100_000);
    await assertRefused(() => replaced(run.repeat(30), `${run}q${run}`, 'r'), /not found/);
    await assertRefused(() => replaced(`${run}p`, run, 'r'), /2 places/);
    assertBytes(replaced(`${run}q${run}pq${run}qr`, `${run}q${run}q`, 'x'), `${run}qpxr`);
  });

  it('keeps a refusal short when the lines are long', () => {
    assert.throws(
      () => replaced('p'.repeat(100_000), 'q'.repeat(100_000), 'r'),
      (error: Error) => error.message.length < 1000,
    );
  });
});
