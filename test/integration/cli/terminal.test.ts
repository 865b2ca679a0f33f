import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { DIST } from '../../support/folders';
import { Project, until } from '../../support/project';
import { blocked, shell, TASK, UNCOVERED } from '../../support/sample-project';
import { call, startScriptedModel } from '../../support/scripted-model';

const IN_PSEUDO_TERMINAL = 'import pty, sys; pty.spawn(sys.argv[1:])';

/** A fix in a real terminal. `steps` gets the terminal, so that the user can type during a turn. */
async function fixInTerminal(steps, flags = ['--no-follow-up'], env = {}) {
  const project = new Project({ 'README.md': 'old\n' }, { git: false });
  let screen = '';
  const terminal = {
    project,
    type: (keys) => child.stdin.write(keys),
    shows: (pattern) => until(() => pattern.test(screen)),
  };
  const model = await startScriptedModel(steps(terminal));
  const args = [
    'fix',
    TASK,
    '--test-command',
    'node --test',
    '--base-url',
    model.url,
    '--model',
    'scripted',
    ...flags,
  ];
  const child = spawn(
    'python3',
    ['-c', IN_PSEUDO_TERMINAL, process.execPath, join(DIST, 'cli.js'), ...args],
    {
      cwd: project.root,
      env: {
        ...process.env,
        CI: '',
        NO_COLOR: '',
        TERM: 'xterm',
        PROOFLOOP_CONFIG: '',
        PROOFLOOP_HOME: project.home,
        ...env,
      },
    },
  );
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const ended = new Promise((resolve) => child.on('close', resolve)).finally(() => model.close());
  return { ...terminal, ended, requests: model.requests };
}

describe('a question in a terminal', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });

  it('is answered by no key that was typed before it', async () => {
    const { project, type, shows, ended, requests } = await fixInTerminal((terminal) => [
      async () => {
        // A whole line, and one that lacks its Enter.
        await terminal.shows(/type to steer/);
        terminal.type('1\r1');
        await terminal.shows(/You: [^]*\n[^]*You: \S*1/);
        return shell('echo 1> first.txt');
      },
      shell('echo 2> second.txt'),
      shell('echo 3> third.txt'),
      blocked,
    ]);

    await shows(/first\.txt[^]*\n> /);
    type('\nno\n');
    await shows(/\$ echo 2> second\.txt[^]*\n> /);
    type('1\n1\n');
    await shows(/\$ echo 3> third\.txt[^]*\n> /);
    type('not now\n');
    await ended;

    assert.deepEqual(
      ['first.txt', 'second.txt', 'third.txt'].map((name) => project.read(name) !== null),
      [false, true, false],
    );
    assert.match(requests.at(-1).news, /not now/);
  });

  it("has a plan edited in the user's editor, sent back, and left for later", async () => {
    const propose = (plan) => call('propose_plan', { plan, kind: 'docs', scope: [] });
    const { project, type, shows, ended, requests } = await fixInTerminal(
      () => [propose('First plan.'), propose('Second plan.')],
      ['--plan'],
      { VISUAL: 'echo My step. >>' },
    );

    await shows(/Edit its text[^]*\n> /);
    type('4\n');
    await shows(/My step\.[^]*\n> /);
    type('Shorter.\n');
    await shows(/Second plan\.[^]*\n> /);
    type('\x03');
    await ended;

    assert.match(requests[1].news, /First plan\.\nMy step\.\s+Shorter\.$/);
    assert.equal((await project.open()).result().plan.text, 'Second plan.');
  });

  it('gives way to Ctrl+C', async () => {
    const { project, type, shows, ended } = await fixInTerminal(() => [shell('echo 1> first.txt')]);

    await shows(/\n> /);
    type('\x03');
    await shows(/You stopped the run/);
    await ended;

    assert.equal(project.read('first.txt'), null);
  });
});

describe('a run in a terminal', () => {
  it('shows each edit, is steered by a typed line, and takes a follow-up', async function () {
    if (process.platform === 'win32') this.skip();
    const { type, shows, ended, requests } = await fixInTerminal(
      (terminal) => [
        async () => {
          await terminal.shows(/type to steer/);
          terminal.type('be brieg\x7ff\r');
          await terminal.shows(/f\r+\n/);
          return call('edit_file', { path: 'README.md', old_text: 'old', new_text: 'new' });
        },
        blocked,
      ],
      [],
    );

    await shows(/-old[^]*\+new[^]*Type a follow-up[^]*You: /);
    type('first line\rsecond line\r');
    await shows(/Type a follow-up[^]*Type a follow-up[^]*You: /);
    type('\r');
    await ended;

    assert.match(requests[1].news, /be brief/);
    assert.match(requests[2].news, /first line\nsecond line/);
    assert.equal(requests.length, 3);
  });
});

describe('a hostile name', () => {
  it('stays text in the report, in Markdown, in JSON and in the stop hook', async function () {
    if (process.platform === 'win32') this.skip();
    const name = '\uffff[32m\x1b[2J\x9b\u202e\r\nFORGED';
    const project = new Project(UNCOVERED);
    project.write({
      [`src/a${name}.js`]: '',
      'test/a.test.js': `require('node:test')(${JSON.stringify(name)}, () => { throw new Error('no'); });`,
    });
    const check = async (...flags) =>
      (
        await project.spawn(['check', '--test-command', 'node --test', ...flags], { input: '{}' })
          .ended
      ).stdout;

    const outputs = [
      await check(),
      await check('--markdown'),
      await check('--json'),
      JSON.parse(await check('--stop-hook')).reason,
      (await project.cli('show', name)).stderr,
    ];

    for (const output of outputs) {
      assert.match(output, /FORGED/);
      // eslint-disable-next-line no-control-regex -- they are what must not get through
      assert.doesNotMatch(output, /[\x1b\x9b\r\u202e\uffff]|^\s*FORGED/m);
    }
  });
});
