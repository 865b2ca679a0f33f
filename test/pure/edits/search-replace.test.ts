import assert from 'node:assert/strict';
import { block, diffCases, patchedFiles, text } from './support';

const PQR = text('p', 'q', 'r');

describe('SEARCH/REPLACE blocks', () => {
  diffCases({
    'apply in any order': [PQR, block('r\n', 'R\n') + block('p\n', 'P\n'), text('P', 'q', 'R')],
    'can swap two lines': [PQR, block('p\n', 'r\n') + block('r\n', 'p\n'), text('r', 'q', 'p')],
    'can build on an earlier block': [
      PQR,
      block('q\n', 'x\n') + block('x\nr\n', 'y\n'),
      text('p', 'y'),
    ],
    'delete lines': [PQR, block('q\n', ''), text('p', 'r')],
    'keep mixed line ends and restore indentation': [
      '  p\r\n  q\n',
      block('p\nq\n', 'p\n1\nq\n'),
      '  p\r\n  1\r\n  q\n',
    ],
    'apply with marks of another length or kind': [
      PQR,
      text('------- SEARCH', 'q', '=====', 'Q', '+++++++ REPLACE'),
      text('p', 'Q', 'r'),
    ],
    'go by a stated start line': [
      text('p', 'p'),
      block(':start_line:2\n-------\np\n', 'q\n'),
      text('p', 'q'),
    ],
    'change the underline of a heading': [
      text('Use', '==='),
      block('Use\n===\n', 'Usage\n=====\n'),
      text('Usage', '====='),
    ],
    'change the text of a diff': [
      text('@@ -1 +1 @@'),
      block('@@ -1 +1 @@\n', '--- a\n'),
      text('--- a'),
    ],
    'are all refused when the second of three fails': [
      PQR,
      block('p\n', 'P\n') + block('x\n', 'X\n') + block('r\n', 'R\n'),
      /Block 2 was not found/,
    ],
    'are refused for part of a line': [
      'wait = 250\n',
      block('wait = 25\n', 'wait = 1\n'),
      /1→wait = 250/,
    ],
    'are refused for several matches, whatever their order': [
      text('p', 'q', 'p'),
      block('q\n', 'Q\n') + block('p\n', 'P\n'),
      /lines 1, 3/,
    ],
    'are refused when the text is already there': [
      PQR,
      block('x\n', 'q\nr\n'),
      /already in the file, at line 2/,
    ],
    'are refused with an empty search': [PQR, block('', 'x\n'), /empty SEARCH/],
    'are refused when cut off': [
      PQR,
      block('p\n', 'P\n') + text('<<<<<<< SEARCH', 'q', '=======', 'Q'),
      /Block 2 has no >>>>>>> REPLACE/,
    ],
    'are refused with no divider': [
      PQR,
      text('<<<<<<< SEARCH', 'q', '>>>>>>> REPLACE'),
      /no =======/,
    ],
    'are refused with two dividers': [PQR, block('q\n', '=======\nQ\n'), /several =======/],
  });

  const headings = [
    'src/x.py\n```python',
    '```python\nsrc/x.py',
    '**src/x.py**\n',
    '### File: `src/x.py`',
    '```py:src/x.py',
    'src/x.py\n<source>python',
    'Update src/x.py',
    'Then, in `src/x.py`, change the letter:',
  ];
  for (const heading of headings) {
    it(`take the name from ${JSON.stringify(heading)}`, async () => {
      assert.deepEqual(
        await patchedFiles(
          { 'src/x.py': 'p\n' },
          `Here it is.\n\n${heading}\n${block('p\n', 'P\n')}`,
        ),
        { 'src/x.py': 'P\n' },
      );
    });
  }

  for (const prose of ['Also:', 'Now drop the console.log call.']) {
    it(`do not take "${prose}" for another file`, async () => {
      const diff = `x.js\n${block('p\n', 'P\n')}${prose}\n${block('r\n', 'R\n')}`;
      assert.deepEqual(await patchedFiles({ 'x.js': PQR }, diff), { 'x.js': text('P', 'q', 'R') });
    });
  }

  it('stay with the last named file, and create one from an empty search', async () => {
    const diff = `Makefile\n${block('p\n', 'P\n')}\nAnd then this:\n${block('r\n', 'R\n')}new.txt\n${block('', 'n\n')}`;
    assert.deepEqual(await patchedFiles({ Makefile: PQR }, diff), {
      Makefile: text('P', 'q', 'R'),
      'new.txt': 'n\n',
    });
  });
});
