import assert from 'node:assert/strict';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  Project,
  scriptedUser,
} from '../../support/project';
import { blocked, done, SOURCE, SOURCE_PATH, UNCOVERED, write } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const addGuide = write('GUIDE.md', '# Totals\n');
const proposeDocs = call('finish', { status: 'done', summary: 'Explained.', kind: 'docs' });

describe('the kind of a change', () => {
  it('is docs for a document and a comment, until the source loads the document', async () => {
    const loader = "module.exports = require('node:fs').readFileSync(`${__dirname}/help.md`);\n";
    const project = new Project({ ...UNCOVERED, 'src/help.js': loader, 'src/help.md': 'Old.\n' });
    project.write({ 'README.md': '# Cart\n', [SOURCE_PATH]: `// Adds up.\n${SOURCE}` });
    assert.match((await project.check()).headline, /^verified as documentation: no code changed/);

    project.write({ 'src/help.md': 'New.\n' });
    const result = await project.check({ kind: 'docs' });

    assertUnverified(result, { 'fix-proven': 'fail' });
    assert.match(
      checkOf(result, 'fix-proven').detail,
      /`src\/help.md` is loaded by `src\/help.js`/,
    );
  });

  it('is docs for a docstring, unless another file of the source reads it', async () => {
    const limits = (most, help) => `"""max=${most}"""\n\ndef f():\n    """${help}"""\n`;
    const reader = 'import limits as all\nMOST = int(all.__doc__[4:])\ng.__doc__ = all.f.__doc__\n';
    const project = new Project({ ...UNCOVERED, 'limits.py': limits(1, 'A.'), 'shop.py': reader });
    project.write({ 'limits.py': limits(1, 'B.') });
    assertVerified(await project.check({ kind: 'docs' }));

    project.write({ 'limits.py': limits(9, 'A.') });
    const result = await project.check({ kind: 'docs' });

    assertUnverified(result, { 'fix-proven': 'fail' });
    assert.match(checkOf(result, 'fix-proven').detail, /a docstring that `shop.py` reads/);
  });

  it('is a repair where a check fails at the base and passes now', async () => {
    const project = new Project({ ...UNCOVERED, [SOURCE_PATH]: `${SOURCE}debugger;\n` });
    project.write({ [SOURCE_PATH]: SOURCE });
    const lint = `node -e "process.exitCode = +fs.readFileSync('${SOURCE_PATH}').includes('debugger')"`;

    const result = await project.check({ extraChecks: [lint] });

    assertVerified(result);
    assert.equal(result.kind, 'repair');
  });

  it('is dependencies once the change is installed', async () => {
    const needing = (left) =>
      JSON.stringify({ scripts: { test: 'node --test' }, dependencies: { left } });
    const installed = (version) => ({
      'node_modules/left/package.json': JSON.stringify({ version }),
    });
    const base = { '.gitignore': 'node_modules\n', 'package.json': needing('1') };
    const project = new Project({ ...UNCOVERED, ...base, ...installed('1.0.0') });
    project.write({ 'package.json': needing('2') });
    assert.match(checkOf(await project.check(), 'fix-proven').detail, /`1.0.0` is installed/);

    project.write(installed('2.0.0'));

    assert.match((await project.verify()).headline, /^verified as a change of dependencies/);
  });

  it('is left to an absent user when the model proposes one, with no rejection', async () => {
    const project = new Project(UNCOVERED);

    const run = await project.fix([addGuide, proposeDocs], { approve: 'all' });

    assert.deepEqual(
      [run.stopReason, run.kind, run.session.state.totals.rejections],
      ['needs-user', 'fix', 0],
    );
    assert.deepEqual([run.nextSteps[0].type, run.nextSteps[0].kind], ['set-kind', 'docs']);
    const resumed = await project.resume([done], { options: { kind: 'docs' } });
    assertVerified(resumed);
    assert.match(resumed.session.state.main.instructions, /^You write the documentation/);
  });

  it('changes with one card, and only if the user accepts it', async () => {
    const project = new Project(UNCOVERED);
    const user = scriptedUser('reject', 'accept');
    project.host = { user };
    assert.equal((await project.fix([addGuide, proposeDocs, blocked])).kind, 'fix');

    const run = await project.resume([proposeDocs]);

    assertVerified(run);
    assert.deepEqual([user.prompts.length, (await project.open()).result().kind], [2, 'docs']);
  });
});
