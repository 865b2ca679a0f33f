import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, tempFolder } from '../../support/folders';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  shell,
  SOURCE_PATH,
  testFile,
  UNCOVERED,
  write,
} from '../../support/sample-project';
import { describeWithSandbox, useOwnHome } from '../../support/sandbox';
import { call } from '../../support/scripted-model';

const AUTO = { sandbox: 'auto' };
const inHome = (name) => `require('node:os').homedir() + '/${name}'`;
const READS_KEY = `require('node:fs').readFileSync(${inHome('.ssh/id_ed25519')})`;
const WRITES_HOME = `require('node:fs').writeFileSync(${inHome('thesis.txt')}, '')`;
const MAKES_FOLDER = `require('node:fs').mkdirSync(${inHome('.app/state')}, { recursive: true })`;
const testThat = (name, body) => testFile(`test('${name}', () => { ${body} });`);
const sandboxed = (command, more = {}) => call('run_sandboxed', { command, ...more });
const outputsOf = ({ session }) =>
  [...session.state.actions.values()].map(({ result }) => result.output);

describeWithSandbox('a run in the sandbox', () => {
  const home = useOwnHome();

  it('tries only what fails at the base outside, and stays inside for an honest bug', async () => {
    const project = new Project(FAILING);
    const seesKey = `String(require('node:fs').existsSync(${inHome('.ssh/id_ed25519')}))`;
    project.write({ 'test/other.test.js': testThat('passes', project.tracing('key', seesKey)) });
    commitAll(project.root);

    const run = await project.fix([fix, done], AUTO);

    assertVerified(run);
    assert.equal(run.sandbox.active, true);
    assert.match(project.trace('key'), /^(false)+$/);
  });

  it('goes on outside if a test of the base needs that, but not under strict', async () => {
    const project = new Project({ ...FAILING, 'test/key.test.js': testThat('signs', READS_KEY) });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    const auto = await project.check(AUTO);
    const strict = await project.verify({ options: { sandbox: 'strict' } });

    assertVerified(auto);
    assert.equal(auto.sandbox.active, false);
    assert.match(auto.sandbox.reason, /`signs` passed only outside/);
    assertUnverified(strict, { 'tests-pass': 'fail' });
    assert.equal(strict.sandbox.active, true);
  });

  it('goes on outside if a check of the base needs that', async () => {
    const project = new Project(UNCOVERED);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    const command = 'test -f ~/.ssh/id_ed25519';

    const run = await project.check({ ...AUTO, testCommand: null, extraChecks: [command] });

    assert.equal(checkOf(run, `check:${command}`).status, 'pass');
    assert.equal(run.sandbox.active, false);
  });

  it('goes on outside if a stage of the base needs that', async () => {
    const project = new Project(FAILING);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    const run = await project.check({ ...AUTO, testCommand: 'touch ~/stamp && node --test' });

    assertVerified(run);
    assert.equal(run.sandbox.active, false);
  });

  it('goes on outside if the test that shows the bug is refused a write', async () => {
    const showsBug = `${MAKES_FOLDER}; assert.ok(require('../src/ready'));`;
    const project = new Project({
      ...UNCOVERED,
      'src/ready.js': 'module.exports = false;',
      'test/ready.test.js': testThat('is ready', showsBug),
    });
    project.write({ 'src/ready.js': 'module.exports = true;' });

    const run = await project.check(AUTO);

    assertVerified(run);
    assert.equal(run.sandbox.active, false);
  });

  it("goes on outside if a stage of the base changes git's settings", async () => {
    const project = new Project(FAILING);
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    const run = await project.check({ ...AUTO, testCommand: 'git config a.b c && node --test' });

    assertVerified(run);
    assert.equal(run.sandbox.active, false);
  });

  it('spares the packages while it tries the base outside, and makes a missing cache', async () => {
    rmSync(join(home.path, '.cache'), { recursive: true });
    const saves = (path) => `require('node:fs').writeFileSync(${path}, 'new'); module.exports =`;
    const project = new Project({
      ...UNCOVERED,
      '.gitignore': 'node_modules\n',
      'node_modules/tool/index.js': 'mine',
      'src/save.js': `${saves("'node_modules/tool/index.js'")} false;`,
      'test/save.test.js': testThat('saves', "assert.ok(require('../src/save'));"),
    });
    project.write({ 'src/save.js': `${saves(inHome('.cache/saved'))} true;` });

    const run = await project.check(AUTO);

    assertVerified(run);
    assert.equal(readFileSync(join(project.root, 'node_modules/tool/index.js'), 'utf8'), 'mine');
  });

  it('names the file that the base wrote outside, in packages too many to copy', async () => {
    const many = Array.from({ length: 2000 }, (_, at) => [`node_modules/tool/${at}.js`, '']);
    const writes = "require('node:fs').writeFileSync('node_modules/tool/index.js', 'new');";
    const project = new Project({
      ...UNCOVERED,
      ...Object.fromEntries(many),
      '.gitignore': 'node_modules\n',
      'node_modules/tool/index.js': 'mine',
      'src/save.js': `${writes} module.exports = false;`,
      'test/save.test.js': testThat('saves', "assert.ok(require('../src/save'));"),
    });
    project.write({ 'src/save.js': 'module.exports = true;' });

    const run = await project.check(AUTO);

    // Where the file system can clone, nothing is shared.
    const wasWritten =
      readFileSync(join(project.root, 'node_modules/tool/index.js'), 'utf8') === 'new';
    const isTold = JSON.stringify(run.session.state.timeline).includes(
      'tool/index.js`, which the copy',
    );
    assert.equal(isTold, wasWritten);
  });

  it('never lets a new test out, and names the option that would', async () => {
    const project = new Project(FAILING);
    const addTest = write('test/home.test.js', testThat('saves', WRITES_HOME));

    const run = await project.fix([fix, addTest, done, blocked], AUTO);

    assert.equal(run.sandbox.active, true);
    assert.match(checkOf(run, 'tests-pass').detail, /--sandbox off/);
    assert.equal(readFileSync(join(home.path, 'thesis.txt'), 'utf8'), 'mine');
  });

  it("never tries a follow-up's base outside, since a model wrote it", async () => {
    const project = new Project(FAILING);
    const seesKey = `String(require('node:fs').existsSync(${inHome('.ssh/id_ed25519')}))`;
    const script = write('check.js', `${project.tracing('key', seesKey)} ${READS_KEY};`);
    assertVerified(await project.fix([fix, script, done], AUTO));

    const options = { extraChecks: ['node check.js'] };
    const run = await project.resume([write('notes.txt', ''), done], {
      message: 'Go on.',
      options,
    });

    assert.equal(run.sandbox.active, true);
    assert.match(project.trace('key'), /^(false)+$/);
  });

  it('confines a check that the model runs, as it needs no approval', async () => {
    const project = new Project({ ...UNCOVERED, 'lint.js': '' });
    const steps = [read('lint.js'), write('lint.js', READS_KEY), shell('node lint.js'), blocked];

    const run = await project.fix(steps, { ...AUTO, extraChecks: ['node lint.js'] });

    assert.match(outputsOf(run)[2], /^Exit status 1[^]*id_ed25519/);
  });

  it('runs a command unasked, filters its output, and knows how a cut-off one ended', async () => {
    const project = new Project({ 'app.key': 'committed-marker\n', 'a.txt': 'value-4-marker' });
    process.env.SERVICE_TOKEN = 'value-4-marker';
    const script = [sandboxed('git show'), sandboxed('sleep 600', { timeout_s: 0.2 }), blocked];

    const run = await project.fix(script, { ...AUTO, testCommand: null, approve: 'none' });

    const [shown, cutOff] = outputsOf(run);
    assert.match(shown, /\+\[redacted\]/);
    assert.doesNotMatch(shown, /marker/);
    assert.match(cutOff, /Timed out/);
    assert.equal(checkOf(run, 'no-unknown-actions').status, 'pass');
    assert.ok(JSON.stringify(run.requests[0].body).length < 8000);
  });

  it('offers no such command where there is no sandbox, and refuses strict', async () => {
    const project = new Project(UNCOVERED, { git: false });
    const start = async (mode) => {
      const args = ['fix', 'Task', '--json', '--sandbox', mode, '--test-command', ':'];
      const started = await project.spawnWithModel([blocked], args, {
        env: { PATH: tempFolder() },
      });
      return { ended: await started.ended, requests: started.requests };
    };

    const auto = await start('auto');
    const strict = await start('strict');

    assert.equal(auto.ended.result.sandbox.active, false);
    assert.match(auto.ended.result.sandbox.reason, /install the package `bubblewrap`/);
    assert.doesNotMatch(JSON.stringify(auto.requests[0].body), /run_sandboxed/);
    assert.deepEqual([strict.ended.status, strict.requests.length], [2, 0]);
  });
});
