import assert from 'node:assert/strict';
import { hunkList, redoNotice, undoNotice } from '../../../src/extension/review/notices';
import { codeBlock } from '../../../src/core/util/wording';
import { withoutLinks } from '../../../src/extension/wording';

const hunk = (path, line, more = {}) => ({
  path,
  line,
  id: 'id',
  owner: 'run',
  kept: false,
  ...more,
});
const result = (more) => ({ restored: [], taken: [], left: [], conflicts: [], ...more });

describe('the list before an undo', () => {
  const many = (count, more = {}) =>
    Array.from({ length: count }, (_, index) => hunk('a.js', index + 1, more));

  it('begins with kept and unknown work, however long it is', () => {
    const taken = [
      ...many(20),
      hunk('b.js', 3, { kept: true }),
      hunk('c.js', 4, { owner: 'unknown' }),
    ];

    const lines = hunkList(taken).split('\n');

    assert.deepEqual(lines.slice(0, 3), [
      'b.js, line 3: you kept it',
      'c.js, line 4: appeared while a command ran, so it may be yours',
      'a.js, line 1',
    ]);
    assert.equal(lines.at(-1), '7 more in a.js');
  });

  it('counts the kept work for which it has no room', () => {
    assert.match(hunkList(many(17, { kept: true })), /2 more in a.js, 2 of them kept/);
  });

  it('gives a name no line of its own', () => {
    assert.doesNotMatch(hunkList([hunk('a\nb.js, line 9', 1)]), /\n/);
  });
});

describe('the notice after an undo or a redo', () => {
  it('names what went, what stayed and why', () => {
    const left = [
      { path: 'b.js', reason: 'conflict' },
      { path: 'big.bin', reason: 'not-stored' },
    ];

    assert.equal(
      undoNotice(result({ restored: ['a.js'], taken: [hunk('a.js', 1)], left })),
      'Undid 1 change in a.js. Left b.js alone: you changed the same lines. Left big.bin alone: the contents could not be brought back.',
    );
  });

  it('claims nothing where no file changed', () => {
    assert.equal(undoNotice(result({})), 'Nothing was undone.');
    assert.equal(redoNotice(result({})), 'Nothing was redone.');
  });
});

describe('text from files in the editor', () => {
  it('makes no link', () => {
    assert.equal(withoutLinks('[a](command:b) [c]](file:d)'), '[a] (command:b) [c]] (file:d)');
  });

  it('cannot close its code block', () => {
    assert.equal(codeBlock('```\n[a](b)', 'diff'), '````diff\n```\n[a](b)\n````');
  });
});
