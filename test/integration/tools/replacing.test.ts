import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { API_KEY, Project, scriptedUser } from '../../support/project';
import { blocked, edit, read, write } from '../../support/sample-project';
import { call, say } from '../../support/scripted-model';

const PATH = 'notes.txt';
const TEXT = 'one\ntwo\nthree\nfour\n';
const replace = write(PATH, 'new\n');
const remove = call('delete_file', { path: PATH });
const lines = (first, last) => read(PATH, { start_line: first, end_line: last });
const patch = (body) => call('apply_diff', { diff: `*** Begin Patch\n${body}\n*** End Patch` });

async function play(script, { files = {}, host = {}, options = {} } = {}) {
  const project = new Project({ [PATH]: TEXT, ...files }, { git: false });
  project.options = { testCommand: null, approve: 'all', ...options };
  project.host = host;
  const { requests } = await project.fix([...script, blocked]);
  return { project, told: requests.at(-1).news };
}

describe('a whole file', () => {
  for (const [name, script] of Object.entries({
    'pages that add up': [lines(3, 4), lines(1, 2), replace],
    'a read and an edit': [read(PATH), [edit(PATH, 'two', '2'), replace]],
    'pages with an edit between': [lines(1, 2), edit(PATH, 'one', '1\n1'), lines(4, 5), replace],
    'a read and a deletion': [read(PATH), remove, replace],
    'it was moved away': [patch(`*** Update File: ${PATH}\n*** Move to: old.txt`), replace],
  })) {
    it(`is replaced after ${name}`, async () => {
      assert.equal((await play(script)).project.read(PATH), 'new\n');
    });
  }

  for (const [name, script, says] of [
    ['pages with a gap', [lines(1, 1), lines(4, 4), replace], /not shown lines 2-3/],
    ['a read in the same reply', [[read(PATH), replace]], /have not read it/],
    [
      "a sub-agent's read",
      [call('delegate', { goal: 'Read.' }), read(PATH), say('Four lines.'), replace],
      /have not read it/,
    ],
    ['a deletion', [lines(1, 2), remove, replace, replace], /not shown lines 3-4/],
    [
      'a deletion in the same patch',
      [patch(`*** Delete File: ${PATH}\n*** Add File: ${PATH}\n+new`)],
      /have not read it/,
    ],
  ] as const) {
    it(`stays after ${name}`, async () => {
      const { project, told } = await play(script);

      assert.equal(project.read(PATH), TEXT);
      assert.match(told, says);
    });
  }

  for (const [name, text] of [
    ['cut', `one\n${'x'.repeat(3000)}\n`],
    ['blanked', `key = ${API_KEY}\n`],
  ]) {
    it(`stays if a line was ${name}`, async () => {
      const setting = { files: { [PATH]: text }, host: { secrets: () => [API_KEY] } };

      assert.equal((await play([read(PATH), replace], setting)).project.read(PATH), text);
    });
  }

  it('is replaced once its long line was read alone, but not in pieces', async () => {
    const setting = { files: { [PATH]: `one\n${'x'.repeat(3000)}\n` } };
    const from = (column) => read(PATH, { start_line: 2, start_column: column });

    const { told } = await play([read(PATH), from(2001), replace], setting);
    const { project } = await play([read(PATH), from(1), replace], setting);

    assert.match(told, /not shown line 2/);
    assert.equal(project.read(PATH), 'new\n');
  });

  it('is not known for a line that the model edited unseen', async () => {
    const { told } = await play([
      lines(1, 3),
      edit(PATH, 'one\n', ''),
      edit(PATH, 'ou', 'o'),
      replace,
    ]);

    assert.match(told, /not shown line 3,/);
  });

  it('stays once a compaction has removed the read', async () => {
    const text = 'a line of the notes\n'.repeat(150);
    const files = { [PATH]: text, 'other.txt': text };
    const others = [1, 2, 3, 4, 5, 6].map((start) => read('other.txt', { start_line: start }));

    const { project, told } = await play([read(PATH), ...others, replace], {
      files,
      options: { contextWindow: 6000 },
    });

    assert.equal(project.read(PATH), text);
    assert.match(told, /no longer see it/);
  });

  it('is no better known for having been moved', async () => {
    const move = patch(`*** Update File: ${PATH}\n*** Move to: moved.txt`);

    assert.equal((await play([move, write('moved.txt', '')])).project.read('moved.txt'), TEXT);
  });

  it('is as well known after a move as before', async () => {
    const move = call('move_file', { path: PATH, new_path: 'moved.txt' });

    const { project } = await play([read(PATH), [move, write('moved.txt', 'new\n')]]);

    assert.equal(project.read('moved.txt'), 'new\n');
  });

  it('is created anew after a deletion that the user approved in person', async () => {
    const setting = { host: { user: scriptedUser('allow') }, options: { approve: 'ask' } };

    assert.equal((await play([remove, replace], setting)).project.read(PATH), 'new\n');
  });
});

describe("a name that only looks like another's", () => {
  const files = { 'my\u00a0plan.md': 'a\n', 'd\u043ecs/a.md': 'a\n' };

  it('is told apart by code point, and no twin is made', async () => {
    const calls = [
      read('my plan.md'),
      write('my plan.md', 'b'),
      patch('*** Update File: my plan.md\n-a\n+b'),
      write('docs/b.md', 'b'),
    ];

    const { project, told } = await play([calls], { files });

    assert.deepEqual(told.match(/U\+(00A0|043E)/g), ['U+00A0', 'U+00A0', 'U+00A0', 'U+043E']);
    assert.equal(readdirSync(project.root).length, 3);
  });

  it('can be given to that file by a move', async () => {
    const move = patch('*** Update File: d\u043ecs/a.md\n*** Move to: docs/a.md');

    assert.deepEqual(readdirSync(join((await play([move], { files })).project.root, 'docs')), [
      'a.md',
    ]);
  });
});

describe('an edit that breaks a file', () => {
  it('is made, and the model is told the place', async () => {
    const files = { 'data.json': '{\n  "a": 1\n}\n' };

    const { told } = await play([edit('data.json', '1', '1,')], { files });

    assert.match(told, /^Changed data\.json\.\nWarning: .* JSON, at line 3/);
  });
});
