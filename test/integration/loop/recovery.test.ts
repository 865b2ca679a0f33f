import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIST } from '../../support/folders';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  Project,
  scriptedUser,
  until,
} from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  shell,
  SOURCE,
  SOURCE_PATH,
  TASK,
  write,
} from '../../support/sample-project';
import { call, startScriptedModel } from '../../support/scripted-model';

function cutJournalAfter(project, type) {
  const [path] = project.journals();
  const lines = readFileSync(path, 'utf8').split('\n');
  writeFileSync(
    path,
    `${lines.slice(0, lines.findIndex((line) => JSON.parse(line).type === type) + 1).join('\n')}\n`,
  );
}

/** A project with a script that leaves a trace and a file, and then never ends. */
function withSlowMailer() {
  const project = new Project(FAILING);
  writeFileSync(
    join(project.traces, 'send.js'),
    `require('node:fs').writeFileSync('outbox.txt', ''); ${project.tracing('mail')} setInterval(() => {}, 1000);`,
  );
  return { project, send: shell(`node "${join(project.traces, 'send.js')}"`) };
}

describe('a write whose end was not recorded', () => {
  for (const [name, onDisk, changed, status] of [
    ['done if the disk has it', FIXED_SOURCE, [SOURCE_PATH], 'pass'],
    ['failed if the disk lacks it', SOURCE, [], 'pass'],
    ['unknown if the disk has neither', 'something else', [], 'fail'],
  ] as const) {
    it(`is ${name}, and is never replayed`, async () => {
      const project = new Project(FAILING);
      await project.fix([fix, blocked], { testCommand: null });
      cutJournalAfter(project, 'action-started');
      project.write({ [SOURCE_PATH]: onDisk });

      const run = await project.resume([blocked]);

      assert.deepEqual(
        [project.read(SOURCE_PATH), run.changedFiles, checkOf(run, 'no-unknown-actions').status],
        [onDisk, changed, status],
      );
    });
  }

  it('tells the model which files of a diff were written', async () => {
    const project = new Project(FAILING);
    await project.fix(
      [
        call('apply_diff', {
          diff: '*** Begin Patch\n*** Add File: a.js\n+a\n*** Add File: b.js\n+b\n*** End Patch',
        }),
        blocked,
      ],
      { testCommand: null },
    );
    cutJournalAfter(project, 'action-started');
    project.write({ 'b.js': null });

    assert.match(
      (await project.resume([blocked])).requests[0].news,
      /Written: a\.js\. Not written: b\.js\./,
    );
  });
});

describe('a command that did not reach its end', () => {
  it('is not blamed for what the user writes after a crash', async () => {
    const { project, send } = withSlowMailer();
    const { child, ended } = await project.spawnWithModel(
      [send],
      ['fix', TASK, '--approve', 'all', '--test-command', 'node --test'],
    );
    await until(() => project.trace('mail'));
    child.kill('SIGKILL');
    await ended;
    await sleep(2000);
    project.write({ 'README.md': 'later work' });

    assert.deepEqual((await (await project.open()).undo()).restored, ['outbox.txt']);
  });

  it('is unknown after a crash, is not run again, and is settled by the user alone', async () => {
    const { project, send } = withSlowMailer();
    const { child, ended } = await project.spawnWithModel(
      [fix, send],
      ['fix', TASK, '--approve', 'all', '--test-command', 'node --test'],
    );
    await until(() => project.trace('mail'));
    child.kill('SIGKILL');
    await ended;

    const run = await project.resume([send, done]);
    assertUnverified(run, { 'no-unknown-actions': 'fail' });
    assert.deepEqual(
      [run.stopReason, project.trace('mail'), run.changedFiles],
      ['needs-user', '.', ['outbox.txt', SOURCE_PATH]],
    );

    project.host = { user: scriptedUser('done') };
    assertVerified(await project.verify());
  });

  it('is unknown after a cancel, which keeps the edits and gives each later call a result', async () => {
    const { project, send } = withSlowMailer();
    const cancel = new AbortController();
    void until(() => project.trace('mail')).then(() => cancel.abort());

    const run = await project.fix(
      [[fix, send, write('late.js', '')]],
      { approve: 'all' },
      { signal: cancel.signal },
    );

    assert.deepEqual(
      [run.stopReason, project.read(SOURCE_PATH), project.read('late.js')],
      ['cancelled', FIXED_SOURCE, null],
    );
    assert.deepEqual(
      run.session.state.turns[0].actions.map(({ status }) => status),
      ['done', 'unknown', 'failed'],
    );
  });
});

describe('a command that the user allowed', () => {
  function withAllowedMailer() {
    const project = new Project({ ...FAILING, 'send.js': '' });
    const rewrite = "require('node:fs').writeFileSync('package.json', '{}');";
    project.write({
      'send.js': `${rewrite} ${project.tracing('mail')} setInterval(() => {}, 1000);`,
    });
    return project;
  }

  it('is unknown after a kill, and undo takes back what it changed', async () => {
    const project = withAllowedMailer();
    const script = project.read('send.js');
    project.write({ 'send.js': '' });
    project.host = { user: scriptedUser('always') };
    await project.fix([shell('node send.js'), blocked], { testCommand: null });
    project.host = {};
    project.write({ 'send.js': script });
    const { child, ended } = await project.spawnWithModel(
      [fix, shell('node send.js')],
      ['fix', TASK, '--test-command', 'node --test'],
    );
    await until(() => project.trace('mail'));
    child.kill('SIGKILL');
    await ended;

    const run = await project.resume([blocked]);
    assertUnverified(run, { 'no-unknown-actions': 'fail' });
    assert.deepEqual(run.changedFiles, ['package.json', SOURCE_PATH]);

    await run.session.undo();
    assert.equal(project.read('package.json'), FAILING['package.json']);
  });

  it('is unknown after a timeout, and asks before it runs again', async () => {
    const project = withAllowedMailer();
    project.host = { allowedCommands: () => ['node send.js'] };
    const send = shell('node send.js', { timeout_s: 0.05 });

    const run = await project.fix([[send, send], blocked], { testCommand: null });

    assert.equal(checkOf(run, 'no-unknown-actions').status, 'fail');
    assert.match(run.requests[1].results[1], /^Denied/);
  });

  it('is unknown after a stop', async () => {
    const project = withAllowedMailer();
    project.host = { allowedCommands: () => ['node send.js'] };
    const cancel = new AbortController();
    void until(() => project.trace('mail')).then(() => cancel.abort());

    const run = await project.fix(
      [shell('node send.js')],
      { testCommand: null },
      { signal: cancel.signal },
    );

    assert.deepEqual(
      [checkOf(run, 'no-unknown-actions').status, run.changedFiles],
      ['fail', ['package.json']],
    );
  });

  it('is not like a read-only one, which a crash leaves failed and blameless', async () => {
    const project = new Project(FAILING);
    await project.fix([shell('git status'), blocked], { testCommand: null });
    cutJournalAfter(project, 'action-started');
    project.write({ 'README.md': 'mine' });

    const run = await project.resume([blocked]);

    assert.deepEqual([checkOf(run, 'no-unknown-actions').status, run.changedFiles], ['pass', []]);
  });
});

describe('a store that can take no more', () => {
  it('stops the run before anything unrecorded happens, and leaves it resumable', async function () {
    if (process.platform === 'win32') this.skip();
    const project = new Project(FAILING);
    const model = await startScriptedModel([
      fix,
      write('large.js', `// ${'x'.repeat(60_000)}\n`),
      write('late.js', ''),
      done,
    ]);
    const args = [
      join(DIST, 'cli.js'),
      'fix',
      TASK,
      '--json',
      '--test-command',
      'node --test',
      '--base-url',
      model.url,
      '--model',
      'scripted',
    ];
    // A limit on the size of a file fails the journal's write as a full disk does.
    const limited = `require('node:child_process').spawnSync('sh', ['-c', 'trap "" XFSZ; ulimit -f 100; exec "$@"', 'sh', process.execPath, ...${JSON.stringify(args)}], { stdio: 'inherit' })`;

    const { result } = await project.spawn([limited], { cli: '-e' }).ended;
    model.close();

    assert.deepEqual(
      [result.stopReason, result.verdict, model.requests.length],
      ['journal-error', 'unverified', 2],
    );
    assert.deepEqual([project.read('large.js'), project.read('late.js')], [null, null]);
    assertVerified(await project.resume([done]));
  });
});
