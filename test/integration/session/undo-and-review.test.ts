import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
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

    assert.deepEqual(await session.undo(), { restored: [SOURCE_PATH], conflicts: [] });
    assert.equal(project.read(SOURCE_PATH), `// first\n${SOURCE}// last\n`);
  });

  it('reports a conflict, overwrites nothing there, and restores the rest', async () => {
    const { project, session } = await afterRun([fix, write('a.js', 'a\n'), write('b.js', 'b\n')]);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE.replace('- discount', '- 1'), 'b.js': 'mine\n' });

    assert.deepEqual(await session.undo(), {
      restored: ['a.js'],
      conflicts: ['b.js', SOURCE_PATH],
    });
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
  it("compares a file with itself less the run's changes, so the user's edits are not in it", async () => {
    const { project, session } = await afterRun([fix]);
    project.write({ [SOURCE_PATH]: `// mine\n${FIXED_SOURCE}` });

    assert.deepEqual(await session.reviewFiles(), [
      { path: SOURCE_PATH, baseline: `// mine\n${SOURCE}`, deleted: false, opaque: false },
    ]);
  });

  it('reads and stores a baseline in the encoding that the user named', async () => {
    const project = new Project({ 'note.txt': Buffer.from('caf\xe9\nMARK\n', 'latin1') });
    const options = { testCommand: null, encoding: 'windows1252' };
    const { session } = await project.fix([edit('note.txt', 'MARK', 'one'), blocked], options);

    const [file] = await session.reviewFiles();
    assert.equal(file.baseline, 'café\nMARK\n');

    await session.advanceReview(file.path, { ...file, baseline: 'thé\n', done: false });
    assert.equal((await session.reviewFiles())[0].baseline, 'thé\n');
  });

  it('stays done after a reload, until the run changes the file again', async () => {
    const { project, session } = await afterRun([fix]);
    await session.advanceReview(SOURCE_PATH, { baseline: FIXED_SOURCE, done: true });
    assert.deepEqual(await (await project.open()).reviewFiles(), []);

    await project.play(session, [edit(SOURCE_PATH, 'sum -', 'sum +'), blocked]);
    assert.equal((await session.reviewFiles())[0].baseline, FIXED_SOURCE);
  });
});
