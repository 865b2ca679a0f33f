import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { BusyError } from '../../../src/core/domain/errors';
import { git } from '../../support/folders';
import { Project } from '../../support/project';
import {
  blocked,
  edit,
  fix,
  FIXED_SOURCE,
  shell,
  SOURCE,
  SOURCE_PATH,
  UNCOVERED,
  write,
} from '../../support/sample-project';

async function afterRun(script, files = {}) {
  const project = new Project({ ...UNCOVERED, ...files });
  const { session } = await project.fix([...script, blocked], {
    testCommand: null,
    approve: 'all',
  });
  return { project, session };
}

describe('undo', () => {
  it('takes back edits, new files, ignored files and what a command deleted, and redo reverses that', async () => {
    const script = [
      fix,
      write('src/new/a.js', 'a\n'),
      edit('dist/out.js', '1', '2'),
      shell(`node -e "require('fs').rmSync('README.md')"`),
    ];
    const { project } = await afterRun(script, { '.gitignore': 'dist\n', 'dist/out.js': '1' });

    await (await project.open()).undo();
    assert.deepEqual(
      [git(project.root, 'status', '--porcelain'), project.read('dist/out.js')],
      ['', '1'],
    );

    const session = await project.open();
    await session.redo();
    assert.deepEqual(
      [project.read(SOURCE_PATH), project.read('README.md'), session.result().changedFiles.length],
      [FIXED_SOURCE, null, 4],
    );
  });

  it('keeps what the user changed between two edits and after them', async () => {
    const project = new Project(UNCOVERED);
    const between = () => (
      project.write({ [SOURCE_PATH]: `// first\n${FIXED_SOURCE}` }),
      edit(SOURCE_PATH, '- discount', '- Math.abs(discount)')
    );
    const { session } = await project.fix([fix, between, blocked], { testCommand: null });
    project.write({ [SOURCE_PATH]: `${project.read(SOURCE_PATH)}// last\n` });

    assert.deepEqual((await session.undo()).restored, [SOURCE_PATH]);
    assert.equal(project.read(SOURCE_PATH), `// first\n${SOURCE}// last\n`);
  });

  it('reports a conflict, overwrites nothing there, and restores the rest', async () => {
    const { project, session } = await afterRun([fix, write('a.js', 'a\n'), write('b.js', 'b\n')]);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE.replace('- discount', '- 1'), 'b.js': 'mine\n' });

    const { restored, conflicts } = await session.undo();
    assert.deepEqual([restored, conflicts], [['a.js'], ['b.js', SOURCE_PATH]]);
    assert.equal(project.read('b.js'), 'mine\n');
  });

  it('restores the exact bytes, in any encoding and with any line ends', async () => {
    const encodings = {
      utf8: (text) => Buffer.from(text),
      bom: (text) => Buffer.from(`\ufeff${text}`),
      utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      latin1: (text) => Buffer.from(text, 'latin1'),
    };
    const line = fc
      .tuple(fc.constantFrom('', 'café', '\tx = 1', 'a  '), fc.constantFrom('\n', '\r\n'))
      .map((parts) => parts.join(''));
    const samples = fc.sample(
      fc.tuple(
        fc.constantFrom(...Object.values(encodings)),
        fc.array(line),
        fc.array(line),
        fc.constantFrom('', 'end'),
      ),
      { seed: 6, numRuns: 40 },
    );
    const files = Object.fromEntries(
      samples.map(([encode, above, below, end], index) => [
        `f${index}.txt`,
        encode(`${above.join('')}MARK\n${below.join('')}${end}`),
      ]),
    );
    const { project, session } = await afterRun(
      [Object.keys(files).map((path) => edit(path, 'MARK', 'one\ntwo'))],
      { ...files, '.gitattributes': '* text=auto\n' },
    );

    assert.equal((await session.undo()).restored.length, samples.length);
    for (const [path, bytes] of Object.entries(files))
      assert.deepEqual(readFileSync(join(project.root, path)), bytes);
  });

  it('is told to the model when the run goes on', async () => {
    const { project, session } = await afterRun([fix]);
    await session.undo();

    assert.match(
      (await project.resume([blocked])).requests[0].news,
      /these files changed.*src\/cart\.js/,
    );
  });
});

describe('review', () => {
  it('decodes hunks in the encoding that the user named', async () => {
    const project = new Project({ 'note.txt': Buffer.from('caf\xe9 MARK\n', 'latin1') });
    const options = { testCommand: null, encoding: 'windows1252' };
    const { session } = await project.fix([edit('note.txt', 'MARK', 'one'), blocked], options);

    const [{ baseline, hunks }] = await session.review();

    assert.deepEqual([baseline, hunks[0].newLines], ['café MARK\n', ['café one\n']]);
  });

  it('keeps during a live run, and refuses to undo', async () => {
    const project = new Project(UNCOVERED);
    const session = await project.start({ testCommand: null });
    let refusal;
    const decide = async () => {
      await session.keep();
      refusal = await session.undo().catch((error) => error);
      return edit(SOURCE_PATH, 'sum -', 'sum +');
    };
    await project.play(session, [fix, decide, blocked]);

    await (await project.open()).undo();

    assert.ok(refusal instanceof BusyError);
    assert.equal(project.read(SOURCE_PATH), FIXED_SOURCE);
  });

  it('takes quick clicks in their order', async () => {
    const { project, session } = await afterRun([fix, write('a.js', 'a\n')]);

    await Promise.all([
      session.keep({ files: [{ path: 'a.js' }] }),
      session.undo(),
      session.undo(),
    ]);

    assert.deepEqual([project.read('a.js'), project.read(SOURCE_PATH)], ['a\n', SOURCE]);
  });

  it('loses nothing in random sequences on a real disk, with git stash and restarts', async () => {
    const numbered = Array.from({ length: 9 }, (_, index) => `line ${index}.\n`).join('');
    const edits = [1, 4, 7].map((line) => edit('a.txt', `line ${line}.`, `run ${line}.`));
    const { project } = await afterRun(edits, { 'a.txt': numbered });
    const hunksNow = async () => (await (await project.open()).review())[0]?.hunks ?? [];
    const moves = fc.constantFrom('type', 'stash', 'keep', 'undo', 'undo', 'redo');
    const mine = [];

    for (const [move, pick] of fc.sample(fc.tuple(moves, fc.nat(99)), { seed: 3, numRuns: 14 })) {
      const session = await project.open();
      const before = project.read('a.txt');
      const hunks = await hunksNow();
      const chosen = hunks.slice(pick % 2).map(({ id }) => id);
      const files = [{ path: 'a.txt', hunks: chosen.slice(0, 1 + (pick % 3)) }];
      if (move === 'type') {
        mine.push(`mine ${mine.length}.\n`);
        const lines = before.split(/(?<=\n)/);
        project.write({ 'a.txt': lines.toSpliced(pick % lines.length, 0, mine.at(-1)).join('') });
      } else if (move === 'stash' && before !== numbered) {
        git(project.root, 'stash');
        assert.deepEqual(await hunksNow(), []);
        git(project.root, 'stash', 'pop');
        assert.deepEqual(await hunksNow(), hunks);
      } else if (move === 'keep') {
        await session.keep({ files });
      } else if (move === 'undo' && (await session.undo({ files })).restored.length > 0) {
        await (await project.open()).redo();
        assert.equal(project.read('a.txt'), before);
        await session.undo({ files });
      } else if (move === 'redo' && session.state.redoStack.length > 0) {
        await session.redo();
      }
      for (const line of mine) assert.ok(project.read('a.txt').includes(line), line);
    }

    await (await project.open()).undo({ includeKept: true });
    assert.equal(project.read('a.txt').replace(/^mine.*\n/gm, ''), numbered);
  });
});
