import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../support/folders';
import { API_KEY, Project, scriptedUser } from '../../support/project';
import {
  blocked,
  edit,
  fix,
  FIXED_SOURCE,
  read,
  shell,
  SOURCE,
  SOURCE_PATH,
  UNCOVERED,
  write,
} from '../../support/sample-project';
import { call } from '../../support/scripted-model';

function projectWith(files = {}, host = {}) {
  const project = new Project({ ...UNCOVERED, ...files });
  project.options = { testCommand: null };
  project.host = host;
  return project;
}
const resultsOf = async (project, calls, options = {}) =>
  (await project.fix([calls, blocked], options)).requests[1].results;
const remove = (path) => call('delete_file', { path });

describe('a tool that fails', () => {
  for (const [name, failing, says] of [
    ['a wrong path', read('src/carts.js'), /not found[^]*Nearest paths: src\/cart\.js/],
    ['a wrong tool', call('open_file'), /read_file/],
    ['wrong arguments', call('read_file', { file: 'a' }), /path: .*\n.*start_line \(optional\)/],
    [
      'broken JSON',
      call('write_file', '{"path": "a", "content": "cut o'),
      /not a JSON object[^]*nothing was done/,
    ],
    ['lines past the end', read(SOURCE_PATH, { start_line: 99 }), /has 6 lines/],
    [
      'a glob that matches nothing',
      call('list_files', { glob: '*.py' }),
      /No file matches[^]*src\//,
    ],
    [
      'a search that finds nothing',
      call('search', { pattern: 'coupon' }),
      /No line matches[^]*shorter pattern/,
    ],
    ['a path outside', write('../out.txt', ''), /outside/i],
    ['a write over an unread file', write(SOURCE_PATH, ''), /have not read it/],
  ] as const) {
    it(`says what to try after ${name}`, async () => {
      const project = projectWith();

      assert.match((await resultsOf(project, [failing]))[0], says);
      assert.equal(git(project.root, 'status', '--porcelain'), '');
    });
  }
});

describe('the file tools', () => {
  it('forgive null and quoted numbers', async () => {
    assert.deepEqual(
      await resultsOf(projectWith(), [
        read(SOURCE_PATH, { start_line: '3', end_line: '3' }),
        call('list_files', { glob: null }),
      ]),
      ['src/cart.js, lines 3-3 of 6:\n3→  return sum;', Object.keys(UNCOVERED).sort().join('\n')],
    );
  });

  it('let a read see the write before it in the same reply, and not the one after', async () => {
    const [before, , after] = await resultsOf(projectWith(), [
      read(SOURCE_PATH),
      fix,
      read(SOURCE_PATH),
    ]);

    assert.deepEqual([before.includes('- discount'), after.includes('- discount')], [false, true]);
  });

  it('overwrite a file that the model read and then edited, but not one that the user changed since', async () => {
    const project = projectWith();
    const run = await project.fix([
      read(SOURCE_PATH),
      [fix, write(SOURCE_PATH, 'a\n')],
      () => (project.write({ [SOURCE_PATH]: 'mine\n' }), write(SOURCE_PATH, 'b\n')),
      blocked,
    ]);

    assert.deepEqual(
      [run.requests[2].results[2], project.read(SOURCE_PATH)],
      ['Changed src/cart.js.', 'mine\n'],
    );
  });

  it('delete a link and not its target, and undo brings it back', async () => {
    const project = projectWith();
    symlinkSync('cart.js', join(project.root, 'src/link.js'));

    const { session, changedFiles } = await project.fix([remove('src/link.js'), blocked], {
      approve: 'all',
    });
    assert.deepEqual([changedFiles, project.read(SOURCE_PATH)], [['src/link.js'], SOURCE]);

    await session.undo();
    assert.ok(lstatSync(join(project.root, 'src/link.js')).isSymbolicLink());
  });

  it('pass on new errors from the language server', async () => {
    const editor = {
      unsavedFiles: () => [],
      savedSince: () => [],
      newErrors: (paths, apply) => apply().then(() => [`${paths[0]}:3: oops`]),
    };

    assert.match(
      (await resultsOf(projectWith({}, { editor }), [fix]))[0],
      /language server:\nsrc\/cart\.js:3: oops/,
    );
  });

  it('keep the whole of an output that the model saw in part', async () => {
    const { session, requests } = await projectWith().fix(
      [shell(`node -e "console.log('x'.repeat(50000) + 'middle' + 'x'.repeat(50000))"`), blocked],
      { approve: 'all' },
    );

    assert.match(requests[1].news, /x\n\[… \d+ characters cut …\]\nx/);
    assert.match((await session.turn(1)).calls[0].raw, /middle/);
  });
});

describe('approval', () => {
  const risky = [
    remove('README.md'),
    edit('package.json', '1.0.0', '2.0.0'),
    shell('echo 1> made.txt'),
  ];

  it('is denied with nobody to ask, and given by "all"', async () => {
    const project = projectWith();
    for (const result of await resultsOf(project, risky)) assert.match(result, /^Denied/);

    assert.deepEqual((await project.fix([risky, blocked], { approve: 'all' })).changedFiles, [
      'README.md',
      'made.txt',
      'package.json',
    ]);
  });

  it('by "all" widens no scope and reads no secret, not even through a failing edit', async () => {
    const calls = [edit('README.md', 'cart', 'x'), read('.env'), edit('.env', 'TOKEN=hus!', '')];

    for (const result of await resultsOf(projectWith({ '.env': 'TOKEN=hush\n' }), calls, {
      approve: 'all',
      scope: ['src/**'],
    }))
      assert.match(result, /^Denied(?![^]*hush)/);
  });

  it('is not needed to delete what the run created', async () => {
    assert.equal(
      (await resultsOf(projectWith(), [write('draft.js', ''), remove('draft.js')]))[1],
      'Deleted draft.js.',
    );
  });

  it('is needed to delete what the run created, once the user has written in it', async () => {
    const project = projectWith();
    const editAfterUser = () => {
      project.write({ 'draft.js': 'one\nmine\n' });
      return edit('draft.js', 'one', 'two');
    };

    const steps = [write('draft.js', 'one\n'), editAfterUser, remove('draft.js'), blocked];
    const { requests } = await project.fix(steps);

    assert.match(requests[3].results.at(-1), /^Denied.*changed outside this run/);
    assert.equal(readFileSync(join(project.root, 'draft.js'), 'utf8'), 'two\nmine\n');
  });

  it('shows the exact diff before anything is written, and loses no edit made meanwhile', async () => {
    const project = projectWith();
    const user = scriptedUser(
      () => (project.write({ [SOURCE_PATH]: `// mine\n${SOURCE}` }), 'allow'),
      'allow',
    );
    project.host = { user };

    const [refused] = await resultsOf(project, [fix, fix], { askBeforeEdits: true });

    assert.match(
      user.prompts[0].patches[0].patch,
      /^- {2}return sum;\n\+ {2}return sum - discount;/m,
    );
    assert.match(refused, /changed/);
    assert.equal(project.read(SOURCE_PATH), `// mine\n${FIXED_SOURCE}`);
  });

  it('remembers "Always allow here" for the workspace', async () => {
    const user = scriptedUser('always');
    const project = projectWith({}, { user });
    await resultsOf(project, [shell('git branch --list')]);

    assert.match((await resultsOf(project, [shell('git branch --list')]))[0], /^Exit status 0/);
    assert.equal(user.prompts.length, 1);
  });
});

describe("the host's key", () => {
  it('reaches neither the model nor the journal, even from a file', async () => {
    const project = projectWith({ 'notes.txt': `key: ${API_KEY}\n` }, { secrets: () => [API_KEY] });

    const [result] = await resultsOf(project, [read('notes.txt')]);

    assert.match(result, /key: /);
    assert.ok(!result.includes(API_KEY));
    for (const name of readdirSync(join(project.journals()[0], '..')))
      assert.ok(!readFileSync(join(project.journals()[0], '..', name), 'utf8').includes(API_KEY));
  });
});

describe('run_command', () => {
  it('takes a time limit of 0 for none', async () => {
    const { requests } = await projectWith().fix([shell('git status', { timeout_s: 0 }), blocked]);

    assert.match(requests[1].news, /^Exit status 0/);
  });
});
