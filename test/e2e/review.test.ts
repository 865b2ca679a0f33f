import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/folders';
import { FAILING, SOURCE_PATH, TASK, blocked, done, edit, write } from '../support/sample-project';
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
const cartWith = (...changes) =>
  changes.reduce((text, [from, to]) => text.replace(from, () => to), CART);

/** Mixed line ends and trailing spaces, which a save by the editor would not leave alone. */
const NOTES = 'one \r\ntwo\nthree\r\nfour\r\nfive\r\nsix\r\nseven';

const FILES = {
  ...FAILING,
  [SOURCE_PATH]: CART,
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

  it('takes a verified fix through labels, Keep, typing, a reload and Undo', async () => {
    await step('labels the fix, the helper that it needs, and an unrelated change', async () => {
      model.play([[HELPER, FIX, TIDY_UP].map((change) => edit(SOURCE_PATH, ...change)), done]);
      await bench.openFile(SOURCE_PATH);
      await bench.fix(TASK);
      await bench.statusIs('Verified');

      await eventually(async () =>
        assert.deepEqual(await bench.lensRows(), [
          'Keep | Undo | Needed to build',
          'Keep | Undo | Show 1 removed line | Needed by “takes the discount off”',
          'Keep | Undo | Show 1 removed line | Not needed by the proof',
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

    await step('undoes what the proof does not need, and stays verified', async () => {
      await bench.command('Agent: Undo what the proof does not need');

      await bench.notification('Undid 1 change').waitFor();
      await bench.statusIs('Verified');
      await changesShown(2);
      assert.equal(onDisk(SOURCE_PATH), cartWith(HELPER, FIX));
    });

    await step('keeps a hunk and leaves the verdict alone', async () => {
      await bench.decide(2, 'Keep');

      await changesShown(1);
      await bench.statusIs('Verified');
      assert.equal(onDisk(SOURCE_PATH), cartWith(HELPER, FIX));
    });

    await step(
      "follows typing, does not mark the user's own lines, and survives a reload",
      async () => {
        await bench.goToLine(1);
        await bench.page.keyboard.press('Enter');
        await bench.lensAbove(7, 'Undo');
        await bench.save();

        await bench.reload();

        await bench.lensAbove(7, 'Undo');
        await changesShown(1);
      },
    );

    await step(
      'undoes a hunk on disk, keeps what was kept or typed, and turns the verdict stale',
      async () => {
        await bench.status.click();
        await bench.statusIs('Verified');
        await bench.decide(7, 'Undo');

        await diskHas(SOURCE_PATH, `\n${cartWith(HELPER)}`);
        await changesShown(0);
        await bench.statusIs('Stale');
        await bench.button('Verify again').click();
        await bench.panel.locator('[data-check="tests-pass"][data-status="fail"]').waitFor();
        await bench.statusIs('Not verified');
      },
    );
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

    await step('undoes a hunk only in the buffer while the file has unsaved edits', async () => {
      await changesShown(1);
      await bench.goToLine(1);
      await bench.page.keyboard.type('#');
      await bench.decide(5, 'Undo');

      await bench.editor.locator('.view-line', { hasText: 'five' }).waitFor();
      await changesShown(0);
      assert.equal(onDisk('notes.txt'), NOTES.replace('five\r\n', ''));
      await bench.command('File: Revert File');
      await changesShown(1);
    });

    await step('undoes all that is left, and not what was kept', async () => {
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
    model.play([edit(SOURCE_PATH, ...cheat), done]);
    await bench.openFile(SOURCE_PATH);
    await bench.fix(TASK);
    await bench.lens('May special-case').waitFor();

    await bench.page.getByRole('button', { name: 'Undo changes in this file' }).click();
    await diskHas(SOURCE_PATH, CART);
    await changesShown(0);

    await bench.command('Agent: Redo undone changes');
    await diskHas(SOURCE_PATH, cartWith(cheat));
    await changesShown(1);
    await bench.statusIs('Verified');
  });
});
