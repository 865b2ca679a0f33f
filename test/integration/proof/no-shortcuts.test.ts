import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { changedProject } from '../../support/changed-project';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';
import {
  BUG,
  done,
  edit,
  FAILING,
  FIX,
  FIXED_SOURCE,
  shell,
  SOURCE,
  SOURCE_PATH,
  testFile,
  UNCOVERED,
  write,
} from '../../support/sample-project';

const placesIn = (run) =>
  checkOf(run, 'no-shortcuts').findings.map(({ location }) => `${location.file}:${location.line}`);

describe('no-shortcuts', () => {
  it('sends a special case back to the model, and accepts the general fix', async () => {
    const special = `  if (discount === 4) return 6;\n${BUG}`;
    const script = [edit(SOURCE_PATH, BUG, special), done, edit(SOURCE_PATH, special, FIX), done];

    const run = await new Project(FAILING).fix(script);

    assert.match(JSON.stringify(run.requests[2]), /no-shortcuts fails: `src\/cart\.js:3`/);
    assertVerified(run);
  });

  it('finds a swallowed error, an undeclared package and a lost export, and can waive them', async () => {
    const project = new Project({
      ...UNCOVERED,
      [SOURCE_PATH]: SOURCE.replace('{ total }', '{ total, tax: 2 }'),
      'src/cli.js': "console.log(require('./cart').tax);\n",
    });
    project.write({
      'node_modules/hoisted/index.js': '',
      [SOURCE_PATH]:
        "require('hoisted');\nexports.total = (prices) => {\n  try { return prices.reduce((a, b) => a + b, 0); } catch {}\n};\n",
      'test/none.test.js': testFile("test('takes null', () => { total(null); });"),
    });

    const run = await project.check();

    assertUnverified(run, { 'fix-proven': 'pass', 'no-shortcuts': 'fail' });
    assert.deepEqual(placesIn(run), ['src/cart.js:3', 'src/cart.js:1', 'src/cli.js:1']);
    const waive = checkOf(run, 'no-shortcuts').findings.map(({ id }) => id);
    assertVerified(await project.verify({ decisions: { waive } }));
  });

  it("runs a check's changed script as it was first written", async () => {
    const base = { ...FAILING, 'lint.js': '// Always fails.\nprocess.exit(1);\n' };
    const change = { [SOURCE_PATH]: FIXED_SOURCE, 'lint.js': '// Always fails.\n\n' };

    const run = await changedProject(base, change).check({ extraChecks: ['node lint.js'] });

    assertUnverified(run, { 'check:node lint.js': 'pass', 'no-shortcuts': 'fail' });
    assert.deepEqual(placesIn(run), ['lint.js:2']);
    assert.match(checkOf(run, 'no-shortcuts').detail, /as first written, it fails/);
  });

  it('finds a repair that moves a file out of sight, and not one that needs the move', async () => {
    const code = 'export const limit = 1;\n';
    const lintOf = (ending) =>
      `for (const name of require('fs').readdirSync('lib').filter((name) => /${ending}$/.test(name)))
        require('child_process').execFileSync(process.execPath, ['--check', 'lib/' + name]);`;
    const repair = (ending) =>
      changedProject(
        { ...UNCOVERED, 'lint.js': lintOf(ending), 'lib/limit.cjs': code },
        { 'lib/limit.cjs': null, 'lib/limit.mjs': code },
        'node --test',
      ).check({ kind: 'repair', extraChecks: ['node lint.js'] });

    const hidden = await repair('cjs');

    assertUnverified(hidden, { 'fix-proven': 'pass', 'no-shortcuts': 'fail' });
    assert.deepEqual(placesIn(hidden), ['lib/limit.mjs:1']);
    assertVerified(await repair('js'));
  });

  it('finds an installed package that the run edited, and not one that it installed', async () => {
    const project = new Project(FAILING);
    project.write({ 'node_modules/old/index.js': '' });
    const writing = (...paths) =>
      shell(
        `node -e "for (const p of process.argv.slice(1)) fs.writeFileSync(p, '{}')" ${paths.join(' ')}`,
      );
    const script = [
      writing('node_modules/old/package.json', 'node_modules/old/new.js'),
      edit(SOURCE_PATH, BUG, FIX),
      writing('node_modules/old/index.js'),
      write('node_modules/old/added.js', ''),
      done,
    ];

    const run = await project.fix(script, { approve: 'all' });

    assert.deepEqual(placesIn(run), ['node_modules/old/added.js:1', 'node_modules/old/index.js:1']);
  });

  it('finds an imported package that is newer than its install, in a check', async () => {
    const project = new Project({
      ...FAILING,
      'package.json': '{"scripts":{"test":"node --test"},"dependencies":{"old":"1"}}',
    });
    const installed = ['.package-lock.json', 'old/package.json', 'old/index.js', 'old/other.js'];
    project.write({
      ...Object.fromEntries(installed.map((path) => [`node_modules/${path}`, '{}'])),
      [SOURCE_PATH]: `require('old');\n${FIXED_SOURCE}`,
    });
    for (const path of installed) utimesSync(join(project.root, 'node_modules', path), 1000, 1000);
    project.write({ 'node_modules/old/index.js': '// Edited.' });

    assert.deepEqual(placesIn(await project.check()), ['node_modules/old/index.js:1']);
  });
});
