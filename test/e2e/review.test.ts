import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, tempFolder, writeFiles } from '../support/folders';
import {
  FAILING,
  SOURCE_PATH,
  TASK,
  blocked,
  done,
  edit,
  shell,
  write,
} from '../support/sample-project';
import { call } from '../support/scripted-model';
import { describeInEditor } from './support/editor';
import { step, useProjectWindow } from './support/fixture';
import { eventually } from './support/workbench';

const CART = `// Sums for the shopping cart.

function total(prices, discount = 0) {
  const sum = prices.reduce((all, price) => all + price, 0);
  return sum;
}

function describe(prices) {
  return prices.length + ' items';
}

module.exports = {
  total,
  describe,
};
`;
const HELPER = [
  '// Sums for the shopping cart.\n',
  '// Sums for the shopping cart.\nconst less = (sum, discount) => Math.max(0, sum - discount);\n',
];
const FIX = ['  return sum;', '  return less(sum, discount);'];
const TIDY_UP = ["prices.length + ' items'", '`${prices.length} items`'];
const VERSION = ['  describe,\n', '  describe,\n  version: 2,\n'];
const cartWith = (...changes) =>
  changes.reduce((text, [from, to]) => text.replace(from, () => to), CART);

/** Mixed line ends and trailing spaces, which a save by the editor would not leave alone. */
const NOTES = 'one \r\ntwo\nthree\r\nfour\r\nfive\r\nsix\r\nseven';

/** Sixteen numbered lines. The run writes `changed` ones, and the user puts # before `typed` ones. */
function numbered({ changed = [], typed = [] } = {}) {
  const lines = Array.from({ length: 16 }, (_, index) => index + 1).map((number) => {
    const line = changed.includes(number) ? `changed ${number}.` : `line ${number}.`;
    return typed.includes(number) ? `#${line}` : line;
  });
  return `${lines.join('\n')}\n`;
}
const changeLine = (path, number) => edit(path, `line ${number}.`, `changed ${number}.`);

/** Changes a line, and goes on until the file that it is given exists. */
const SLOW_SCRIPT = `const fs = require('node:fs');
fs.writeFileSync('tax.txt', fs.readFileSync('tax.txt', 'utf8').replace('line 12.', 'changed 12.'));
setInterval(() => fs.existsSync(process.argv[2]) && process.exit(), 50);
`;

const FILES = {
  ...FAILING,
  [SOURCE_PATH]: CART,
  'prices.txt': numbered(),
  'tax.txt': numbered(),
  'slow.js': SLOW_SCRIPT,
  'notes.txt': NOTES,
  'old.txt': 'Nobody reads this.\n',
};
const SETTINGS = { 'proofloop.approve': 'all', 'files.trimTrailingWhitespace': true };

describeInEditor('inline review', () => {
  let root, model, bench;
  const onDisk = (path) =>
    existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null;
  const diskHas = (path, text) => eventually(() => assert.equal(onDisk(path), text));
  const changesShown = (number) =>
    eventually(async () => assert.equal(await bench.lens('Keep').count(), number));

  useProjectWindow(
    { files: FILES, settings: SETTINGS },
    (parts) => ({ root, model, bench } = parts),
  );

  it('takes a verified fix through labels, Keep, typing, a reload, Undo and Redo', async () => {
    await step('labels the fix, the helper that it needs, and an unrelated change', async () => {
      model.play([
        [HELPER, FIX, TIDY_UP, VERSION].map((change) => edit(SOURCE_PATH, ...change)),
        done,
      ]);
      await bench.openFile(SOURCE_PATH);
      await bench.fix(TASK);
      await bench.statusIs('Verified');
      await bench.button('No test runs 1 changed line').waitFor();
      await bench.button('All 7 checks met').click();
      await bench.button(/^Tests ran (in|without) a sandbox/).waitFor();
      await bench.button('All 7 checks met').click();

      await eventually(async () =>
        assert.deepEqual(await bench.lensRows(), [
          'Keep | Undo | Needed to build',
          'Keep | Undo | Show 1 removed line | Needed by “takes the discount off”',
          'Keep | Undo | Show 1 removed line | Not needed by the proof',
          'Keep | Undo | Not needed by the proof',
        ]),
      );
    });

    await step('shows a removed line in its place, and side by side', async () => {
      const removed = bench.editor.locator('.review-widget', { hasText: 'return sum;' });
      await bench.lens('Show 1 removed line').first().click();
      await removed.waitFor();
      await bench.lens('Hide 1 removed line').click();
      await removed.waitFor({ state: 'detached' });

      await bench.page.getByRole('button', { name: 'Compare side by side' }).click();
      await bench.editor
        .locator('.editor.original .view-line', { hasText: /return\ssum;/ })
        .waitFor({ state: 'attached' });
      await bench.command('View: Close Editor');
    });

    await step('lists what the proof does not need, and takes nothing else', async () => {
      await bench.decide(16, 'Keep');
      await changesShown(3);
      writeFiles(root, { 'old.txt': 'Mine.\n', 'notes/todo.md': 'Mine too.\n' });
      await bench.statusIs('Stale');
      await bench.status.click();
      await bench.statusIs('Verified');

      await bench.command('Agent: Undo what the proof does not need');
      assert.match(await bench.answerDialog('Undo'), /Undo 1 change\?\s+src\/cart.js, line 10\s/);

      await bench.notification('Undid 1 change').waitFor();
      await bench.statusIs('Verified');
      await changesShown(2);
      assert.deepEqual([SOURCE_PATH, 'old.txt', 'notes/todo.md'].map(onDisk), [
        cartWith(HELPER, FIX, VERSION),
        'Mine.\n',
        'Mine too.\n',
      ]);
    });

    await step('keeps a hunk and leaves the verdict alone', async () => {
      await bench.decide(2, 'Keep');

      await changesShown(1);
      await bench.statusIs('Verified');
      assert.equal(onDisk(SOURCE_PATH), cartWith(HELPER, FIX, VERSION));
    });

    await step(
      "follows typing, does not mark the user's own lines, and survives a reload",
      async () => {
        await bench.goToLine(1);
        await bench.page.keyboard.press('Enter');
        await bench.lensAbove(7, 'Undo');
        await bench.save();
        await bench.statusIs('Stale');
        await bench.status.click();
        await bench.statusIs('Verified');

        await bench.reload();

        await bench.lensAbove(7, 'Undo');
        await changesShown(1);
      },
    );

    await step(
      'undoes a hunk on disk, keeps what was kept or typed, and turns the verdict stale',
      async () => {
        await bench.statusIs('Verified');
        await bench.decide(7, 'Undo');

        await diskHas(SOURCE_PATH, `\n${cartWith(HELPER, VERSION)}`);
        await changesShown(0);
        await bench.statusIs('Stale');
        await bench.button('Verify again').click();
        await bench.panel.locator('[data-check="tests-pass"][data-status="fail"]').waitFor();
        await bench.statusIs('Not verified');
      },
    );

    await step('redoes step by step, back to before the reload', async () => {
      await bench.button('Redo (2)').click();
      await diskHas(SOURCE_PATH, `\n${cartWith(HELPER, FIX, VERSION)}`);
      await bench.command('Agent: Redo undone changes');

      await diskHas(SOURCE_PATH, `\n${cartWith(HELPER, FIX, TIDY_UP, VERSION)}`);
      await changesShown(2);
    });

    await step('says truly what it did with an unsaved edit in the file', async () => {
      await bench.goToLine(1);
      await bench.page.keyboard.type(';');
      await bench.statusIs('Stale');
      await bench.command('Agent: Undo what the proof does not need');

      await bench.error(/Nothing was undone.*unsaved edits in .*cart.js/);
      assert.equal(onDisk(SOURCE_PATH), `\n${cartWith(HELPER, FIX, TIDY_UP, VERSION)}`);
    });
  });

  it('never takes what the user wrote or kept, and brings all back', async () => {
    const gate = join(tempFolder(), 'go');
    const typeOn = async (line) => {
      await bench.goToLine(line);
      await bench.page.keyboard.type('#');
    };
    let typed = [5, 14];
    const filesHave = async (prices, tax) => {
      await diskHas('prices.txt', numbered({ changed: prices, typed }));
      await diskHas('tax.txt', numbered({ changed: tax }));
    };
    const redo = () => bench.command('Agent: Redo undone changes');

    await step('keeps a hunk while a command runs, and undoes nothing then', async () => {
      model.play([
        [2, 6, 10].map((line) => changeLine('prices.txt', line)),
        [4, 8].map((line) => changeLine('tax.txt', line)),
        shell(`node slow.js ${JSON.stringify(gate)}`),
        blocked,
      ]);
      await bench.fix('Change the prices and the tax.');
      await diskHas('tax.txt', numbered({ changed: [4, 8, 12] }));
      await bench.openFile('prices.txt');
      await changesShown(3);
      for (const line of typed) await typeOn(line);
      await bench.save();
      await bench.decide(2, 'Keep');
      await changesShown(2);

      await bench.command('Agent: Undo all changes');

      await bench.error('Nothing was undone, because proofloop is still working');
      await filesHave([2, 6, 10], [4, 8, 12]);
    });

    await step("marks the command's change as unknown, and not the user's saves", async () => {
      writeFileSync(gate, '');
      await bench.reportSays('Blocked');
      await bench.openFile('tax.txt');

      await bench.lensAbove(12, 'Owner unknown');
      assert.equal(await bench.lens('Owner unknown').count(), 1);
      const flagged = bench.panel.locator('[data-file]:has([aria-label*="unknown owner"])');
      assert.equal(await flagged.getAttribute('data-file'), 'tax.txt');
    });

    await step('asks before it takes the unknown change, and redoes every file', async () => {
      await bench.openFile('prices.txt');
      await changesShown(2);
      await typeOn(16);
      typed = [5, 14, 16];

      await bench.command('Agent: Undo all changes');
      const question = await bench.answerDialog('Undo');
      assert.match(question, /Undo 5 changes\?\s+tax.txt, line 12: .*may be yours/);
      await filesHave([2], []);
      await changesShown(0);

      await redo();
      await filesHave([2, 6, 10], [4, 8, 12]);
      await changesShown(2);
    });

    await step('serves a click that comes while the last is being served', async () => {
      await bench.decideAtOnce([10, 6], 'Undo');
      await filesHave([2], [4, 8, 12]);

      await redo();
      await redo();
      await filesHave([2, 6, 10], [4, 8, 12]);
      await changesShown(2);
    });

    await step("marks hunks again that come back from git's stash", async () => {
      git(root, 'stash');
      await changesShown(0);
      git(root, 'stash', 'pop');
      await changesShown(2);
    });

    await step('keeps a file through a double click on Undo all', async () => {
      await bench.button('Keep tax.txt').click();
      await bench.button('Keep tax.txt').waitFor({ state: 'detached' });

      await bench.button('Undo all').dblclick();
      await filesHave([2], [4, 8, 12]);
      await changesShown(0);

      await bench.command('Agent: Undo all changes');
      const question = await bench.answerDialog('Cancel');
      assert.match(question, /Undo 4 changes\?\s+prices.txt, line 2: you kept it/);
      await redo();
      await filesHave([2, 6, 10], [4, 8, 12]);
      await changesShown(2);
    });

    await step('serves a click on a lens whose lines have just moved', async () => {
      await bench.goToLine(1);
      await bench.page.keyboard.press('Enter');
      await bench.decide(11, 'Undo');

      await diskHas('prices.txt', `\n${numbered({ changed: [2, 6], typed })}`);
      await changesShown(1);
    });

    await step("marks a hunk again that the editor's own undo brings back", async () => {
      await bench.editor.locator('.view-line', { hasText: /line\s10/ }).click();
      await bench.page.keyboard.press('ControlOrMeta+z');
      await changesShown(2);

      await bench.command('Agent: Undo all changes');

      await diskHas('prices.txt', `\n${numbered({ changed: [2], typed })}`);
      await changesShown(0);
    });
  });

  it('takes edited, new and deleted files back to what was kept', async () => {
    await step('goes by key through removed lines, a new file and a deleted one', async () => {
      model.play([
        [
          edit('notes.txt', 'three', 'THREE'),
          edit('notes.txt', 'five\n', ''),
          write('new.txt', 'New.\n'),
          call('delete_file', { path: 'old.txt' }),
        ],
        blocked,
      ]);
      await bench.fix('Tidy the notes.');
      await bench.reportSays('Blocked');

      await bench.command('Agent: Go to next change');
      await bench.lens('Keep new file').waitFor();
      await bench.reviewKey('next');
      await bench.lensAbove(3, 'Undo');
      await bench.reviewKey('previous');
      await bench.lens('Keep new file').waitFor();
      await bench.reviewKey('previous');
      await bench.lens('Restore file').waitFor();
      await bench.reviewKey('undo');
      await diskHas('old.txt', 'Nobody reads this.\n');

      await bench.lens('Keep new file').waitFor();
      await bench.reviewKey('keep');
      await bench.lensAbove(3, 'Undo');
      await bench.reviewKey('undo');

      await diskHas('notes.txt', NOTES.replace('five\r\n', ''));
      assert.equal(onDisk('new.txt'), 'New.\n');
    });

    await step('undoes all that is left, and not what was kept', async () => {
      await changesShown(1);
      await bench.command('Agent: Undo all changes');

      await diskHas('notes.txt', NOTES);
      assert.equal(onDisk('new.txt'), 'New.\n');
    });
  });

  it('writes and undoes in the encoding of the open file, or else of the settings', async () => {
    const bytesOf = (path) => readFileSync(join(root, path)).toString('hex');
    const czech = { before: 'e8616a0a', after: 'e8616a209e6c759d0a' }; // čaj, čaj žluť
    const russian = { before: 'c4c10a', after: 'cec5d40a' }; // да, нет
    writeFiles(root, {
      'open.txt': Buffer.from(czech.before, 'hex'),
      'closed.md': Buffer.from(russian.before, 'hex'),
    });
    await bench.useFolderSettings(root, {
      'files.encoding': 'koi8r',
      '[plaintext]': { 'files.encoding': 'windows1250' },
    });
    await bench.openFile('open.txt');
    model.play([[edit('open.txt', 'čaj', 'čaj žluť'), edit('closed.md', 'да', 'нет')], blocked]);

    await bench.fix('Reword the two files.');
    await bench.reportSays('Blocked');
    assert.deepEqual([bytesOf('open.txt'), bytesOf('closed.md')], [czech.after, russian.after]);

    await bench.decide(1, 'Undo');
    await eventually(() => assert.equal(bytesOf('open.txt'), czech.before));
  });

  it('warns of a special case, and undoes and redoes a whole file', async () => {
    const cheat = ['  return sum;', '  if (prices[0] === 1999) return 1749;\n  return sum;'];
    writeFiles(root, {
      'test/cart.test.js': FAILING['test/cart.test.js'].replace(
        'total([10], 4), 6',
        'total([1999], 250), 1749',
      ),
    });
    const plea = call('finish', {
      status: 'done',
      summary: 'The discount is applied.',
      cannot_meet: [{ check: 'no-shortcuts', reason: 'That price has a discount of its own.' }],
    });
    model.play([edit(SOURCE_PATH, ...cheat), plea]);
    await bench.openFile(SOURCE_PATH);
    await bench.fix(TASK);
    await bench.card('is fitted to').getByRole('button', { name: 'Accept', exact: true }).click();
    await bench.lens('May special-case').waitFor();

    await bench.page.getByRole('button', { name: 'Undo changes in this file' }).click();
    await diskHas(SOURCE_PATH, CART);
    await changesShown(0);

    await bench.command('Agent: Redo undone changes');
    await diskHas(SOURCE_PATH, cartWith(cheat));
    await changesShown(1);
    await bench.statusIs('Verified, with a waiver');
  });
});
