import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../support/project';
import { blocked, FAILING, read, shell, write } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

describe('a workspace inside a repository', () => {
  it('gets the state of git, the rules above it, and those of a folder once it works there', async () => {
    const project = new Project({
      '.gitignore': 'node_modules\n',
      'AGENTS.md': 'Top rule. @docs/style.md @absent.md',
      'docs/style.md': 'Style rule.',
      'app/CLAUDE.md': 'App rule.',
      'app/src/AGENTS.md': 'Source rule. @../CLAUDE.md',
      'app/src/deep/a.js': '',
      'app/lib/AGENTS.md': 'Library rule.',
      'app/node_modules/dep/AGENTS.md': 'Foreign rule.',
      'app/node_modules/dep/a.js': '',
    });
    project.write({ 'app/new.js': '', 'beside.js': '' });
    project.root = join(project.root, 'app');
    project.options = { testCommand: null };
    const reads = [read('src/deep/a.js'), read('node_modules/dep/a.js')];

    const { requests, session } = await project.fix([reads, reads, write('lib/b.js', ''), blocked]);

    const rules = requests.map(({ text }) => text.match(/\w+(?= rule\.)/g).join(' '));
    assert.deepEqual(rules, [
      'Top Style App',
      'Top Style App Source',
      'Top Style App Source',
      'Top Style App Source Library',
    ]);
    assert.match(requests[0].text, /Git: branch \S+; the project is its folder app\/.*: new\.js$/m);
    assert.deepEqual(
      session.state.timeline.filter(({ kind }) => kind === 'notice').map(({ text }) => text),
      ['The import of `absent.md` in `../AGENTS.md` was skipped: there is no such file.'],
    );
  });
});

describe('a command', () => {
  it("gets the tests' environment unless it only reads, and a check needs no approval", async function () {
    if (process.platform === 'win32') this.skip();
    const programs = ['backend/.venv/bin/python', 'backend/.venv/bin/git'];
    const project = new Project({
      '.gitignore': '.venv\n',
      'backend/.venv/pyvenv.cfg': 'version = 3.12.1\n',
      ...Object.fromEntries(programs.map((path) => [path, '#!/bin/sh\necho own program\n'])),
    });
    for (const path of programs) chmodSync(join(project.root, path), 0o755);
    const calls = ['python', 'git status', 'echo checked', 'echo checked; echo more'].map((each) =>
      shell(each),
    );

    const { requests } = await project.fix([calls, blocked], {
      testCommand: 'cd backend && python -m pytest',
      allow: ['python'],
      extraChecks: ['echo checked'],
    });

    const [python, git, check, more] = requests[1].results;
    assert.match(requests[0].text, /python \(3\.12 virtual environment/);
    assert.match(python, /own program/);
    assert.match(git, /On branch/);
    assert.equal(check.trim(), 'Exit status 0.\nchecked');
    assert.match(more, /^Denied/);
  });
});

describe('run_tests', () => {
  it('marks a failure of the base, even as the first call', async () => {
    const { requests } = await new Project(FAILING).fix([call('run_tests'), blocked]);

    assert.match(requests[1].news, /FAILED .*fails at the base too/);
  });
});
