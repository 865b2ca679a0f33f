// What people really type, and what their set-up really holds.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { API_KEY, checkOf, Project } from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  overwrite,
  shell,
  SOURCE,
  SOURCE_PATH,
  TASK,
  TEST_PATH,
  write,
} from '../../support/sample-project';
import { call, raw } from '../../support/scripted-model';

const fixing = async (project, script, flags = [], options = {}) =>
  (
    await project.spawnWithModel(
      script,
      ['fix', TASK, '--json', '--test-command', 'node --test', ...flags],
      options,
    )
  ).ended;

describe('a user of the command line', () => {
  it('may give whole paths and paths with a dot, but none outside the workspace', async () => {
    const project = new Project(FAILING);

    assert.equal(
      (
        await fixing(
          project,
          [fix, done],
          ['--scope', join(project.root, 'src'), '--target', `./${TEST_PATH}`],
        )
      ).status,
      0,
    );
    const outside = await project.cli('check', '--scope', '../src');
    assert.equal(outside.status, 2);
    assert.match(outside.stderr, /--scope \.\.\/src is outside the workspace/);
  });

  it('may give a local server an ordinary word as its key', async () => {
    const project = new Project(FAILING);

    await fixing(project, [write('note.txt', 'not-needed\n'), blocked], [], {
      env: { PROOFLOOP_API_KEY: 'not-needed' },
    });

    assert.equal(project.read('note.txt'), 'not-needed\n');
    assert.deepEqual([(await project.cli('undo')).status, project.read('note.txt')], [0, null]);
  });

  it('keeps a key that stands in a file which the model rewrites', async () => {
    const project = new Project({ ...FAILING, 'settings.js': `key = '${API_KEY}';\n` });

    await fixing(project, [
      ...overwrite('settings.js', "key = '[redacted]';\nmore = 1;\n"),
      blocked,
    ]);

    assert.equal(project.read('settings.js'), `key = '${API_KEY}';\n`);
  });

  it('undoes the last real fix after one that failed on a wrong key', async () => {
    const project = new Project(FAILING);
    await fixing(project, [fix, blocked]);
    await fixing(project, [
      raw((response) => response.writeHead(401).end('{"error":{"message":"Wrong key."}}')),
    ]);

    await project.cli('undo');

    assert.equal(project.read(SOURCE_PATH), SOURCE);
  });

  it('names the run to redo, if the undo named one', async () => {
    const project = new Project(FAILING);
    const { result } = await fixing(project, [fix, blocked]);

    const { stdout } = await project.cli('undo', result.runId);

    assert.ok(stdout.includes(`"proofloop redo ${result.runId}"`), stdout);
  });

  it('keeps an ignored file through an undo, after a command stopped ignoring it', async () => {
    const project = new Project(FAILING);
    project.write({ '.env': 'mine' });

    const { result } = await fixing(
      project,
      [shell('echo node_modules> .gitignore'), blocked],
      ['--approve', 'all'],
    );
    await project.cli('undo');

    assert.deepEqual([result.changedFiles, project.read('.env')], [['.gitignore'], 'mine']);
  });

  it('is left a question that came after the input had ended', async () => {
    const { result } = await fixing(
      new Project(FAILING),
      [call('ask_user', { question: 'Which?', options: [] })],
      ['--approve', 'ask'],
      { input: '' },
    );

    assert.deepEqual([result.stopReason, result.counts.turns], ['needs-user', 1]);
  });

  it('is told of a package.json that does not parse', async () => {
    const project = new Project({
      ...FAILING,
      'package.json': '{ "scripts": { "test": "node --test", } }',
    });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    assert.match(
      checkOf((await project.cli('check', '--json')).result, 'tests-pass').detail,
      /JSON/,
    );
  });
});
