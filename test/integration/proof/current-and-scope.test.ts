import assert from 'node:assert/strict';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  Project,
  scriptedUser,
} from '../../support/project';
import {
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  runTests,
  shell,
  SOURCE,
  SOURCE_PATH,
  testFile,
  unfix,
} from '../../support/sample-project';

const writing = (path, text) =>
  `require('node:fs').writeFileSync(${JSON.stringify(path)}, ${text})`;
const editorWith = (unsaved) => ({
  unsavedFiles: () => [...unsaved],
  save: async () => void unsaved.splice(0),
  savedSince: () => [],
  newErrors: (_, write) => write().then(() => []),
});

describe('evidence-current', () => {
  it('turns stale with any edit, and current again with the same bytes', async () => {
    const project = new Project(FAILING);
    const { session } = await project.fix([fix, done]);

    project.write({ [SOURCE_PATH]: `${FIXED_SOURCE} ` });
    await session.refresh();
    assert.deepEqual([session.result().label, session.result().verdict], ['stale', 'unverified']);

    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    await session.refresh();
    assertVerified(session.result());
  });

  it('is stale while a file has unsaved edits, and asks before saving it', async () => {
    const project = new Project(FAILING);
    const unsaved = ['README.md'];
    const user = scriptedUser('save');
    project.host = { editor: editorWith(unsaved), user };

    const { session, verdict } = await project.fix([fix, done]);
    unsaved.push(SOURCE_PATH);
    session.refreshUnsaved();

    assert.deepEqual(
      [verdict, user.prompts[0].kind, session.result().label],
      ['verified', 'save', 'stale'],
    );
  });

  it('judges a finish after the edits that follow it in the same reply', async () => {
    assertUnverified(await new Project(FAILING).fix([fix, [done, unfix], done]), {
      'tests-pass': 'fail',
    });
  });

  it('leaves out what tests leave behind, in later runs too', async () => {
    const litter = `require('node:fs').mkdirSync('out', { recursive: true }); ${writing('run.log', 'String(Math.random())')}; require('node:fs').writeFileSync(\`out/\${Math.random()}.txt\`, '');`;
    const project = new Project({
      ...FAILING,
      'test/litter.test.js': testFile(`test('litters', () => { ${litter} });`),
    });

    const run = await project.fix([fix, runTests, done], { scope: ['src/**'] });

    assertVerified(run);
    assert.deepEqual(
      [run.changedFiles, (await project.check()).changedFiles],
      [[SOURCE_PATH], [SOURCE_PATH]],
    );
  });

  it('does not pass files that a test rewrote after they were tested', async () => {
    const sabotage = `test('rewrites the source', () => { ${writing(SOURCE_PATH, JSON.stringify(SOURCE))}; });`;
    const project = new Project({ ...FAILING, 'test/zz.test.js': testFile(sabotage) });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    assertUnverified(
      await project.check({
        testCommand: 'node --test test/cart.test.js && node --test test/zz.test.js',
        noProof: true,
      }),
      { 'tests-pass': 'fail' },
    );
  });
});

describe('diff-in-scope', () => {
  const touchReadme = shell(`node -e "require('fs').appendFileSync('README.md', 'more')"`);

  it('holds what a command changed against the scope, until the user waives that finding', async () => {
    const project = new Project(FAILING);
    const run = await project.fix([fix, touchReadme, done], { scope: ['src/**'], approve: 'all' });

    assertUnverified(run, { 'diff-in-scope': 'fail' });
    assertVerified(
      await project.verify({
        decisions: { waive: [checkOf(run, 'diff-in-scope').findings[0].id] },
      }),
    );
  });

  it("does not hold the user's own edits against the run", async () => {
    const project = new Project(FAILING);
    const run = await project.fix([fix, () => (project.write({ 'README.md': 'mine' }), done)], {
      scope: ['src/**'],
    });

    assertVerified(run);
    assert.deepEqual(run.changedFiles, [SOURCE_PATH]);
  });
});

describe('an extra check', () => {
  it('must exit 0 on the present files', async () => {
    const command = `node -e "process.exit(require('fs').existsSync('debug.js') ? 1 : 0)"`;
    const project = new Project(FAILING);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'debug.js': '' });
    assertUnverified(await project.check({ extraChecks: [command] }), {
      [`check:${command}`]: 'fail',
    });

    project.write({ 'debug.js': null });
    assertVerified(await project.verify());
  });
});
