import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { baseOfCommitsSince, followIntoWorktree } from '../../../src/core/workspace';
import { commitAll, DIST, git, tempFolder, tempRepo } from '../../support/folders';
import { Project } from '../../support/project';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  UNCOVERED,
} from '../../support/sample-project';

describe('an installed hook', () => {
  /** Runs the command that the settings hold for an event, as the agent would. */
  function fire(project, event, input = {}) {
    const [{ hooks }] = JSON.parse(project.read('.codex/hooks.json')).hooks[event];
    const cwd = join(project.root, 'src');
    const { status, stdout, stderr } = spawnSync(
      `${hooks[0].command} --test-command "node --test"`,
      {
        shell: true,
        cwd,
        encoding: 'utf8',
        env: { ...process.env, PROOFLOOP_HOME: project.home, PROOFLOOP_CONFIG: '' },
        input: JSON.stringify({ session_id: 'one', cwd, hook_event_name: event, ...input }),
      },
    );
    assert.equal(status, 0, stderr);
    return stdout && JSON.parse(stdout);
  }

  it("judges what a turn changed or committed, and neither the user's edits nor its own settings", async () => {
    const project = new Project(FAILING);
    await project.cli('hook', 'install', 'codex');
    assert.equal(fire(project, 'Stop'), '');

    project.write({ [SOURCE_PATH]: `// mine\n${SOURCE}` });
    assert.equal(fire(project, 'UserPromptSubmit'), '');
    assert.equal(fire(project, 'Stop'), '');
    assert.deepEqual(project.journals(), []);

    fire(project, 'UserPromptSubmit');
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    git(project.root, 'commit', '-qam', 'Apply the discount');
    assert.equal(fire(project, 'Stop', { status: 'aborted' }), '');
    assert.match(fire(project, 'Stop').systemMessage, /^proofloop: verified as a fix/);
    const { result } = await project.cli('show', '--json');
    assert.deepEqual(result.changedFiles, [SOURCE_PATH]);
  });

  it('judges what a turn committed in a worktree that it entered, and ends that turn for the project too', async () => {
    const project = new Project(FAILING);
    await project.cli('hook', 'install', 'codex');
    const cwd = join(tempFolder(), 'work tree');

    fire(project, 'UserPromptSubmit');
    git(project.root, 'worktree', 'add', '-qb', 'fix', cwd);
    fs.writeFileSync(join(cwd, SOURCE_PATH), `// done\n${SOURCE}`);
    git(cwd, 'commit', '-qam', 'Claim a fix');
    assert.equal(fire(project, 'Stop', { cwd }).decision, 'block');
    assert.match(fire(project, 'Stop', { cwd, stop_hook_active: true }).systemMessage, /not verif/);

    project.write({ [SOURCE_PATH]: `// mine\n${SOURCE}` });
    fire(project, 'UserPromptSubmit');
    assert.equal(fire(project, 'Stop'), '');
  });

  it("takes a turn's commits for the agent's own, but none from before it or from a merge", async () => {
    const root = tempRepo({});
    const head = () => git(root, 'rev-parse', 'HEAD').trim();
    commitAll(root);
    const start = { commit: head(), time: Date.now() };
    assert.equal(await baseOfCommitsSince(root, start), undefined);

    commitAll(root);
    commitAll(root);
    git(root, 'reset', '-q', '--soft', 'HEAD~');
    git(root, 'checkout', '-qb', 'fix');
    git(root, 'commit', '-q', '--allow-empty', '--amend', '-m', 'again');
    assert.equal(await baseOfCommitsSince(root, start), start.commit);
    assert.equal(await baseOfCommitsSince(root, { time: Date.now() + 1000 }), undefined);

    const theirs = git(root, 'commit-tree', '-p', 'HEAD', '-m', 'theirs', 'HEAD^{tree}').trim();
    git(root, 'merge', '-q', '--no-ff', '--no-commit', theirs);
    commitAll(root);
    assert.equal(await baseOfCommitsSince(root, start), undefined);
    const merged = head();
    commitAll(root);
    assert.equal(await baseOfCommitsSince(root, start), merged);
  });

  it('reads and stores nothing outside a repository, and says so at the stop', async () => {
    const project = new Project(FAILING, { git: false });
    const run = (...flags) =>
      project.spawn(['check', '--stop-hook', ...flags], { input: '{}' }).ended;
    assert.equal((await run('--turn-start')).status, 0);
    const { status, stderr } = await run();
    assert.equal(status, 1);
    assert.match(stderr, /Git finds no repository/);
    assert.deepEqual(fs.readdirSync(project.home), []);
  });

  it('follows the agent into a worktree of the repository, and into no other', async () => {
    const root = tempRepo({ 'app/a.js': '' });
    const [project, worktree] = [join(root, 'app'), join(tempFolder(), 'tree')];
    git(root, 'worktree', 'add', '-q', worktree);
    const nested = join(worktree, 'vendored');
    git(worktree, 'init', '-q', nested);
    assert.equal(await followIntoWorktree(project, [nested]), join(worktree, 'app'));
    for (const places of [[tempRepo({})], [join(root, 'gone')], [worktree, root]]) {
      assert.equal(await followIntoWorktree(project, places), project);
    }
  });
});

describe('proofloop hook', () => {
  const FILE = '.claude/settings.json';

  it('goes through a link, changes nothing the second time, and takes only its own away', async () => {
    const project = new Project(UNCOVERED);
    const original = '\uFEFF{\r\n\t"model": "x" // mine\r\n}';
    const target = join(tempFolder({ 'settings.json': original }), 'settings.json');
    fs.chmodSync(target, 0o600);
    fs.mkdirSync(join(project.root, '.claude'));
    fs.symlinkSync(target, join(project.root, FILE));

    assert.match((await project.cli('hook', 'install', 'claude')).stdout, /^Installed the hook/);
    const installed = project.read(FILE);
    assert.match((await project.cli('hook', 'install', 'claude-code')).stdout, /is already in/);
    assert.equal(fs.readFileSync(target, 'utf8'), installed);
    await project.cli('hook', 'uninstall', 'claude');
    assert.equal(fs.readFileSync(target, 'utf8'), original);
    assert.equal(fs.statSync(target).mode & 0o777, 0o600);
  });

  it('uses the name on the PATH, and leaves no file that it made', async () => {
    const project = new Project(UNCOVERED);
    const bin = tempFolder();
    fs.symlinkSync(join(DIST, 'cli.js'), join(bin, 'proofloop'));
    const env = { PATH: bin + delimiter + process.env.PATH };
    await project.spawn(['hook', 'install', 'copilot', '--cwd', 'src'], { env }).ended;
    assert.match(project.read('.github/hooks/proofloop.json'), /"proofloop check --stop-hook/);
    await project.cli('hook', 'uninstall', 'copilot');
    assert.equal(fs.existsSync(join(project.root, '.github')), false);
  });

  it('leaves settings alone that do not parse', async () => {
    const project = new Project({ [FILE]: '{\n  "model": \n}' });
    const { status, stderr } = await project.cli('hook', 'install', 'claude');
    assert.equal(status, 2);
    assert.match(stderr, /settings\.json was left as it is\. Line 3 is not valid JSON/);
    assert.equal(project.read(FILE), '{\n  "model": \n}');
  });
});
