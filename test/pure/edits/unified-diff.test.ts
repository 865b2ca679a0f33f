import assert from 'node:assert/strict';
import { LIMITS } from '../../../src/core/domain/limits';
import { applyDiff } from '../../../src/core/edits';
import { assertRefused, diffCases, patched, patchedFiles, reader, text } from './support';

const PQR = text('p', 'q', 'r');
const CHANGED = text('p', 'Q', 'r');
const TWINS = text('def one():', '  return 0', 'def two():', '  return 0');
const SECOND_TWIN = text('def one():', '  return 0', 'def two():', '  return 2');

describe('a unified diff', () => {
  describe('with faults of form', () =>
    diffCases({
      'applies with wrong numbers and counts': [
        PQR,
        text('@@ -70,1 +3,9 @@', ' p', '-q', '+Q', ' r'),
        CHANGED,
      ],
      'applies changes past the end of its counts': [
        PQR,
        text('@@ -1 +1 @@', '-p', '+P', ' q', '-r', '+R'),
        text('P', 'q', 'R'),
      ],
      'applies under a header with no numbers': [PQR, text('@@ -X,Y +X,Y @@', '-q', '+Q'), CHANGED],
      'applies with no hunk header': [PQR, text('--- old', '+++ new', ' p', '-q', '+Q'), CHANGED],
      'applies with no header at all': [PQR, text('```diff', ' p', '-q', '+Q', '```'), CHANGED],
      'applies changes that come before the first @@': [
        PQR,
        text('-p', '+P', '@@', '-r', '+R'),
        text('P', 'q', 'R'),
      ],
      'applies in a fence, with prose and lists around': [
        PQR,
        text('Plan:', '- fix q', '```diff', '@@', '-q', '+Q', '```', '- fixed q'),
        CHANGED,
      ],
      'applies with unfenced prose after it': [
        PQR,
        text('@@', '-q', '+Q', '', 'This renames the letter:', '- Was q'),
        CHANGED,
      ],
      'applies when wrong counts happen to cover its prose': [
        PQR,
        text('@@ -2,3 +2,3 @@', '-q', '+Q', '', 'This fixes it.'),
        CHANGED,
      ],
      'applies when a sentence of context comes before its fence': [
        'q\nRead the guide\n',
        text('@@', '-q', 'Read the guide', '```', '- done'),
        'Read the guide\n',
      ],
      'applies with a rule after it': [PQR, text('@@', '-q', '+Q', '', '---'), CHANGED],
      'applies as git mails it': [
        PQR,
        text(
          'Subject: q',
          '---',
          ' f | 2 +-',
          '--- a/f',
          '+++ b/f',
          '@@ -2 +2 @@',
          '-q',
          '+Q',
          '-- ',
          '2.43.0',
        ),
        CHANGED,
      ],
      'applies when it is indented as a whole': [
        PQR,
        text('   @@ -1,2 +1,2 @@', '    p', '   -q', '   +Q'),
        CHANGED,
      ],
      'applies with CRLF and a BOM of its own': [PQR, '\ufeff@@\r\n p\r\n-q\r\n+Q\r\n', CHANGED],
      'applies with context that lost its space': [PQR, text('@@', 'p', '-q', '+Q', 'r'), CHANGED],
      'keeps added indentation next to context that lost its space': [
        'if p:\n    q\n',
        text('@@', '    q', '+    r'),
        'if p:\n    q\n    r\n',
      ],
      'takes off a space written after each mark': [PQR, text('@@', ' p', '- q', '+ Q'), CHANGED],
      'adds an empty line that lost its +': [
        PQR,
        text('@@', ' p', '+1', '', '+2', ' q'),
        text('p', '1', '', '2', 'q', 'r'),
      ],
      'forgives blank context at its edges': [PQR, text('@@', ' ', '-q', '+Q', ' '), CHANGED],
      'reads an unmarked ... as a gap': [
        PQR,
        text('@@', '-p', '+P', '...', '-r', '+R'),
        text('P', 'q', 'R'),
      ],
      'applies hunks out of order': [
        PQR,
        text('@@', '-r', '+R', '@@', '-p', '+P'),
        text('P', 'q', 'R'),
      ],
      'applies hunks that share context': [
        PQR,
        text('@@', '-p', '+P', ' q', '@@', ' q', '-r', '+R'),
        text('P', 'q', 'R'),
      ],
      'passes over a hunk that changes nothing': [
        TWINS,
        text('@@', '   return 0', '@@', '-def two():', '+def 2():'),
        TWINS.replace('two', '2'),
      ],
      'applies under a repeated file header': [
        PQR,
        text('--- f', '+++ f', '@@', '-p', '+P', '--- g', '+++ g', '@@', '-r', '+R'),
        text('P', 'q', 'R'),
      ],
    }));

  describe('with content that looks like form', () =>
    diffCases({
      'changes lines that look like a file header': [
        text('-- a', 'p'),
        text('@@ -1 +1 @@', '--- a', '+++ b', '@@ -2 +2 @@', '-p', '+P'),
        text('++ b', 'P'),
      ],
      'makes a removal that looks like a list': [
        text('p', '', 'Read the guide', 'r'),
        text('@@', '- p', '+ P', '', 'Read the guide', '- r'),
        text('P', '', 'Read the guide'),
      ],
      'changes a fenced part of a document': [
        text('```', 'q', '```'),
        text('```diff', '@@', ' ```', '-q', '+Q', ' ```', '```'),
        text('```', 'Q', '```'),
      ],
      "changes another format's marks": [
        text('<<<<<<< SEARCH'),
        text('@@', '-<<<<<<< SEARCH', '+*** Begin Patch'),
        text('*** Begin Patch'),
      ],
    }));

  describe('and the bytes around it', () =>
    diffCases({
      'keeps mixed line ends': [
        'p\r\nq\nr\r\n',
        text('@@', ' p', '+1', ' q', '-r', '+R'),
        'p\r\n1\r\nq\nR\r\n',
      ],
      'keeps the whitespace of context lines': [
        'p \n\tq\nr\n',
        text('@@', ' p', ' q', '-r', '+R'),
        'p \n\tq\nR\n',
      ],
      'keeps one BOM when it holds the BOM too': [
        '\ufeffp\n',
        text('@@', '-\ufeffp', '+\ufeffP'),
        '\ufeffP\n',
      ],
      'keeps the lack of a final newline': ['p\r\nq', text('@@', ' q', '+r'), 'p\r\nq\r\nr'],
      'keeps a CR that ends the file': ['p\nq\r', text('@@', '-p', '+P'), 'P\nq\r'],
      'adds a final newline when it says so': [
        'p',
        text('@@', '-p', '\\ No newline at end of file', '+p'),
        'p\n',
      ],
      'removes the final newline when it says so': [
        'p\n',
        text('@@', '-p', '+p', '\\ No newline at end of file'),
        'p',
      ],
      'ignores a no-newline mark in mid-file': [
        PQR,
        text('@@', '-q', '+Q', '\\ No newline at end of file'),
        CHANGED,
      ],
    }));

  describe('that matches several places', () =>
    diffCases({
      'goes by a line number that is exactly right': [
        TWINS,
        text('@@ -4 +4 @@', '-  return 0', '+  return 2'),
        SECOND_TWIN,
      ],
      'is refused when only the number of a miscounted hunk would decide': [
        TWINS,
        text('@@ -4,7 +4,7 @@', '-  return 0', '+  return 2'),
        /lines 2, 4/,
      ],
      'goes by that number when another hunk bears it out': [
        TWINS,
        text('@@ -1,7 +1,7 @@', ' def one():', '@@ -4,7 +4,7 @@', '-  return 0', '+  return 2'),
        SECOND_TWIN,
      ],
      'is refused when the number is only near': [
        TWINS,
        text('@@ -5 +5 @@', '-  return 0', '+  return 2'),
        /Hunk 1[^]*lines 2, 4/,
      ],
      'is refused when another number is wrong': [
        TWINS,
        text('@@ -2 +2 @@', '-def one():', '+def 1():', '@@ -4 +4 @@', '-  return 0', '+  0'),
        /lines 2, 4/,
      ],
      'is refused when the number and the whitespace disagree': [
        text('p', ' p'),
        text('@@ -2 +2 @@', '-p', '+q', '@@ -9 +9 @@', ' p'),
        /lines 1, 2/,
      ],
      'goes by exact whitespace': [
        text('p', '  p', 'q'),
        text('@@', '-  p', '+  r'),
        text('p', '  r', 'q'),
      ],
      'does not go by whitespace that is wrong elsewhere': [
        text('  q', 'p', '  p'),
        text('@@', '-q', '+Q', '@@', '-p', '+P'),
        /lines 2, 3/,
      ],
      'goes by the function in its header': [
        TWINS,
        text('@@ -9 +9 @@ def two():', '-  return 0', '+  return 2'),
        SECOND_TWIN,
      ],
      'goes by the order of its hunks': [
        TWINS,
        text('@@', ' def two():', '@@', '-  return 0', '+  return 2'),
        SECOND_TWIN,
      ],
      'does not go by an order that its numbers deny': [
        TWINS,
        text('@@ -30 +30 @@', ' def two():', '@@ -9 +9 @@', '-  return 0', '+  0'),
        /lines 2, 4/,
      ],
      'does not go on to the twin when it is sent again': [
        SECOND_TWIN,
        text('@@ -4 +4 @@', '-  return 0', '+  return 2'),
        /already in f\.txt, at line 4/,
      ],
    }));

  describe('that only inserts', () =>
    diffCases({
      'goes by a sound header': [PQR, text('@@ -1,0 +2 @@', '+1'), text('p', '1', 'q', 'r')],
      'is refused under an unsound header': [PQR, text('@@ -1,3 +1,4 @@', '+1'), /where it goes/],
      'is refused past the end of the file': [PQR, text('@@ -9,0 +10 @@', '+1'), /where it goes/],
      'is refused when it is a new version of the whole file': [
        PQR,
        text('@@ -0,0 +1,2 @@', '+p', '+Q'),
        /where it goes/,
      ],
    }));

  describe('with faults of content', () =>
    diffCases({
      'is refused for a wrong context line': [
        PQR,
        text('@@ -1,2 +1,2 @@', ' o', '-q', '+Q'),
        /1→p[^]*expects: o/,
      ],
      'is refused as a whole, naming the hunk': [
        PQR,
        text('@@', '-p', '+P', '@@', '-x', '+X', '@@', '-r', '+R'),
        /Hunk 2 was not found in f\.txt/,
      ],
      'is refused when a hunk removes what another adds': [
        PQR,
        text('@@', '-p', '+x', '@@', '-x', '+y'),
        /Hunk 2 was not found/,
      ],
      'is refused when hunks change the same line': [
        PQR,
        text('@@', '-q', '+1', '@@', '-q', '+2'),
        /Hunk 1 and Hunk 2 both change line 2/,
      ],
      'is refused when an insertion is repeated': [
        PQR,
        text('@@', ' p', '+1', '@@', ' p', '+1'),
        /both change/,
      ],
      'is refused when an added line lost its +': [
        PQR,
        text('@@', ' p', '+A long line', 'That goes on here'),
        /not found/,
      ],
      'is refused when it is already made': [
        CHANGED,
        text('@@', ' p', '-q', '+Q'),
        /already in the file, at line 1/,
      ],
      'is refused when it changes nothing': [PQR, text('@@', '-q', '+q'), /changes nothing/],
      'is refused when it is only prose': [PQR, 'Change q to Q.', /no change/],
      'is refused when it is binary': [
        PQR,
        text('diff --git a/f b/f', 'GIT binary patch'),
        /only text/,
      ],
      'is refused past the limit': [PQR, '+'.repeat(LIMITS.diffBytes + 1), /limit of 4 MiB/],
    }));

  describe('and its files', () => {
    const change = (from, to) => text(`--- ${from}`, `+++ ${to}`, '@@ -1 +1 @@', '-p', '+P');
    const names = {
      'a/src/x.c b/src/x.c': ['src/x.c', change('a/src/x.c', 'b/src/x.c')],
      'a folder that is really named a': ['a/x.c', change('a/x.c', 'a/x.c')],
      'a timestamp': [
        'my x.c',
        change('my x.c\t2026-01-01 10:00:00', 'my x.c 2026-01-01 10:00:01'),
      ],
      'a remark': ['x.c', change('x.c (original)', 'x.c after')],
      'a backup name': ['x.c', change('x.c.orig', './x.c')],
      "git's quoting": ['é "x".c', change('"a/\\303\\251 \\"x\\".c"', '"b/\\303\\251 \\"x\\".c"')],
    };
    for (const [name, [path, diff]] of Object.entries(names)) {
      it(`reads a header with ${name}`, async () =>
        assert.deepEqual(await patchedFiles({ [path]: 'p\n' }, diff), { [path]: 'P\n' }));
    }

    it('adds, deletes and changes files, whatever `path` says', async () => {
      const diff =
        text(
          '--- /dev/null',
          '+++ b/new',
          '@@ -0,0 +1,3 @@',
          '+1',
          '',
          '+2',
          '--- a/old',
          '+++ /dev/null',
          '@@ -1 +0,0 @@',
          '-p',
        ) +
        change('a/kept', 'b/kept') +
        text('diff --git a/empty b/empty', 'new file mode 100644', 'index 0000000..e69de29');
      assert.deepEqual(await patchedFiles({ old: 'p\n', kept: 'p\n' }, diff, 'kept'), {
        new: '1\n\n2\n',
        old: null,
        kept: 'P\n',
        empty: '',
      });
    });

    it('finds the next file after a hunk that is one line short of its counts', async () => {
      const diff = text('--- x.c', '+++ x.c', '@@ -1,2 +1,2 @@', '-p', '+X') + change('y.c', 'y.c');
      assert.deepEqual(await patchedFiles({ 'x.c': 'p\n', 'y.c': 'p\n' }, diff), {
        'x.c': 'X\n',
        'y.c': 'P\n',
      });
    });

    it('starts a new file at a header of one line', async () => {
      const diff = text('+++ x.c', '@@', '-p', '+X', '+++ y.c', '@@', '-p', '+Y');
      assert.deepEqual(await patchedFiles({ 'x.c': 'p\n', 'y.c': 'p\n' }, diff), {
        'x.c': 'X\n',
        'y.c': 'Y\n',
      });
    });

    it('renames a file as a deletion and a file that says where it was', async () => {
      const diff =
        text('diff --git a/x b/y', 'similarity index 90%', 'rename from x', 'rename to y') +
        change('a/x', 'b/y');
      assert.deepEqual(await applyDiff(diff, { read: reader({ x: 'p\r\n' }) }), [
        { path: 'x', bytes: null },
        { path: 'y', bytes: Buffer.from('P\r\n'), movedFrom: 'x' },
      ]);
    });

    it('says where a file was at first, if it moves twice', async () => {
      const rename = (from, to) =>
        text(`diff --git a/${from} b/${to}`, `rename from ${from}`, `rename to ${to}`);
      const diff = rename('x', 'y') + rename('y', 'z');
      assert.deepEqual(await applyDiff(diff, { read: reader({ x: 'p\n' }) }), [
        { path: 'x', bytes: null },
        { path: 'z', bytes: Buffer.from('p\n'), movedFrom: 'x' },
      ]);
    });

    it('is refused when any file fails, is missing, is unnamed or would be lost', async () => {
      await assertRefused(
        () => patchedFiles({ x: 'p\n', y: 'q\n' }, change('x', 'x') + change('y', 'y')),
        /Hunk 2 was not found in y/,
      );
      await assertRefused(() => patchedFiles({}, change('a/x', 'b/x')), /^x does not exist/);
      await assertRefused(() => patchedFiles({}, text('@@', '-p')), /does not name its file/);
      await assertRefused(
        () => patched('p\n', text('--- /dev/null', '+++ f', '@@', '+q')),
        /already exists/,
      );
      await assertRefused(
        () => patched(PQR, text('--- f', '+++ /dev/null', '@@', '-p')),
        /does not remove/,
      );
    });
  });

  it('is refused before many vague hunks take quadratic time', () =>
    assertRefused(
      () => patched('p\n'.repeat(20_000), text('@@', ...Array(200).fill(' p'), '+q').repeat(50)),
      /takes too long/,
    ));
});
