import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { Project, until } from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  shell,
  SOURCE,
  SOURCE_PATH,
  TASK,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';
import { raw, say } from '../../support/scripted-model';

const QUICK = ['--test-command', 'node --test'];
const fixing = async (project, script, ...flags) =>
  (await project.spawnWithModel(script, ['fix', TASK, ...flags])).ended;

describe('the command line', () => {
  it('keeps a temperature for a resumed run', async () => {
    const project = new Project(FAILING);
    await fixing(project, [blocked], ...QUICK, '--temperature', '0.2');

    const { ended, requests } = await project.spawnWithModel([blocked], ['resume']);
    await ended;

    assert.equal(requests[0].body.temperature, 0.2);
  });

  it('finds the tests, prints JSON Lines that end in the result, and lists, shows and undoes the run', async () => {
    const project = new Project(FAILING);

    const { status, stdout, result } = await fixing(
      project,
      [read(SOURCE_PATH), fix, done],
      '--json',
      '--explain',
    );

    assert.ok(
      stdout
        .trimEnd()
        .split('\n')
        .every((line) => JSON.parse(line).type),
    );
    assert.deepEqual(
      [status, result.type, result.verdict, result.stopReason, result.changedFiles],
      [0, 'result', 'verified', 'finished', [SOURCE_PATH]],
    );
    assert.deepEqual(result.counts, { turns: 3, toolCalls: 3, modelRequests: 3 });
    assert.deepEqual(result.hunks, [
      { file: SOURCE_PATH, line: 3, label: 'needed', tests: ['takes the discount off'] },
    ]);
    assert.match(result.summary, /model's own words:\n> The discount is applied now/);

    assert.match(
      (await project.cli('runs')).stdout,
      new RegExp(`^${result.runId} +verified +3 turns +total`),
    );
    assert.deepEqual(Object.keys(JSON.parse((await project.cli('runs', '--json')).stdout)), [
      'type',
      'runId',
      'kind',
      'goal',
      'startedAt',
      'headline',
      'stopReason',
      'turns',
      'changedFiles',
    ]);
    assert.match(
      (await project.cli('show', result.runId.slice(-4), '--turn', '2')).stdout,
      /What the model saw[^]*return sum;[^]*It called edit_file \(done\)/,
    );
    assert.deepEqual([(await project.cli('undo')).status, project.read(SOURCE_PATH)], [0, SOURCE]);
    assert.match((await project.cli('show')).stdout, /^Stale\./m);
  });

  it('prints plain text in a pipe, whatever the model says, and names the flag that would go on', async () => {
    const { status, stdout } = await fixing(
      new Project(UNCOVERED),
      [[say('\x1b[2J\x1b]0;title\x07 clear'), fix], done],
      ...QUICK,
    );

    assert.equal(status, 1);
    assert.doesNotMatch(stdout, /[^\P{Cc}\n]/u);
    assert.match(stdout, /✗ fail +fix-proven[^]*proofloop verify --no-proof/);
  });

  it('points to --base when nothing has changed', async () => {
    const { status, stdout } = await new Project(UNCOVERED).cli('check', ...QUICK);

    assert.equal(status, 1);
    assert.match(stdout, /No file differs from the base.*\n +proofloop check --base REVISION\n$/);
  });

  it('asks on standard input only when told to, and takes its end for a denial', async () => {
    const project = new Project(UNCOVERED);
    const script = [shell('echo 1> one.txt'), shell('echo 2> two.txt'), blocked];

    const { stderr } = await (
      await project.spawnWithModel(script, ['fix', TASK, '--approve', 'ask'], { input: 'y\n' })
    ).ended;

    assert.match(stderr, /Run this command\?[^]*\$ echo 1> one\.txt/);
    assert.deepEqual([project.read('one.txt') !== null, project.read('two.txt')], [true, null]);
  });

  it('exits 130 when interrupted', async function () {
    if (process.platform === 'win32') this.skip();
    const { child, ended, requests } = await new Project(FAILING).spawnWithModel(
      [raw(() => {})],
      ['fix', TASK, '--json'],
    );
    await until(() => requests.length > 0);
    child.kill('SIGINT');

    assert.deepEqual([(await ended).status, (await ended).result.stopReason], [130, 'cancelled']);
  });

  for (const [args, cause] of [
    [['fix', ' ', '--model', 'm'], /task is empty/],
    [['fix', TASK], /No model is chosen/],
    [['fix', TASK, '--model', 'm', '--base-url', 'nowhere'], /base URL must be/],
    [['fix', TASK, '--max-turns', '1.5'], /--max-turns.*whole number/],
    [['check', '--base', 'no-such-branch'], /no-such-branch/],
    [['check', '--cwd', 'absent'], /absent is not a folder/],
    [['verify'], /There is no run/],
    [['chek'], /Did you mean check/],
  ] as const) {
    it(`exits 2 and records no run for: ${args.join(' ')}`, async () => {
      const project = new Project(UNCOVERED);

      const { status, stderr } = await project.cli(...args);

      assert.match(stderr, cause);
      assert.deepEqual([status, project.journals()], [2, []]);
    });
  }

  it('names a store that cannot be written', async () => {
    const project = new Project(UNCOVERED);
    project.home = join(project.traces, 'a file');
    writeFileSync(project.home, '');

    const { status, stderr } = await project.cli('check');

    assert.deepEqual(
      [status, stderr.includes(project.home), stderr.trim().split('\n').length],
      [2, true, 1],
    );
  });

  it('keeps names and messages as text in the Markdown report', async () => {
    const nasty = '<img src=x> `` [a](https://example.com) @team\\n# big';
    const project = new Project(UNCOVERED);
    project.write({
      [SOURCE_PATH]: `exports.total = () => 5;\n`,
      'src/[new](x).js': '',
      'test/nasty.test.js': testFile(`require('../src/[new](x).js'); test('${nasty}', () => {});`),
    });
    const report = (await project.cli('check', '--kind', 'fix', '--markdown', ...QUICK)).stdout;
    project.write({
      'test/nasty.test.js': testFile(`test('${nasty}', () => { throw new Error('${nasty}'); });`),
    });

    const html = marked.parse(
      report + (await project.cli('check', '--markdown', ...QUICK)).stdout,
    ) as string;

    assert.match(report, /^## proofloop: not verified/);
    assert.match(html, /<code>&lt;img src=x&gt;/);
    assert.doesNotMatch(html, /<(img|a|h1)\b/);
  });
});

describe('the stop hook', () => {
  const hook = async (project, stop_hook_active) => {
    const input = JSON.stringify({
      session_id: 'abc123',
      transcript_path: 'transcript.jsonl',
      cwd: project.root,
      permission_mode: 'default',
      hook_event_name: 'Stop',
      stop_hook_active,
    });
    const { status, stdout } = await project.spawn(['check', '--stop-hook', ...QUICK], { input })
      .ended;
    assert.equal(status, 0);
    return stdout && JSON.parse(stdout);
  };

  it('is silent with no change, sends the agent back with reasons, and never does so twice for the same files', async () => {
    const project = new Project(FAILING);
    assert.equal(await hook(project, false), '');

    project.write({ [SOURCE_PATH]: `// done\n${SOURCE}` });
    const { decision, reason } = await hook(project, false);
    assert.equal(decision, 'block');
    assert.match(reason, /tests-pass fails: `takes the discount off`/);
    assert.doesNotMatch(reason, /cannot_meet/);
    assert.match((await hook(project, true)).systemMessage, /not verified/);

    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    assert.deepEqual(await hook(project, true), {
      systemMessage: 'proofloop: verified as a fix: 1 test fails on the old source and passes now.',
    });
  });

  it('does not block the agent on a fault of its own', async () => {
    assert.equal(
      (await new Project(FAILING).spawn(['check', '--stop-hook'], { input: 'no JSON' }).ended)
        .status,
      1,
    );
  });
});
