// A workspace of several folders, with every edit asked for first.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, tempFolder, tempRepo, writeFiles } from '../support/folders';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  TASK,
  blocked,
  done,
  edit,
  fix,
} from '../support/sample-project';
import { say } from '../support/scripted-model';
import { describeInEditor, PROVIDER } from './support/editor';
import { step, useFoldersWindow } from './support/fixture';

const SETTINGS = {
  'proofloop.askBeforeEdits': true,
  'chat.disableAIFeatures': false,
};
const BROKEN = '{\n  "rate": 1\n  "days": 2\n}\n';

describeInEditor('starting points', () => {
  let shop, notes, model, bench;
  const allow = (text) =>
    bench
      .card(text)
      .getByRole('button', { name: /^Allow/ })
      .click();

  useFoldersWindow(
    {
      makeFolders: () => ({ notes: tempFolder({ 'rates.json': BROKEN }), shop: tempRepo(FAILING) }),
      settings: SETTINGS,
      developed: [PROVIDER],
    },
    (parts) => ({ shop, notes, model, bench } = parts),
  );

  it('says why a folder without git has no uncommitted changes to verify', async () => {
    await bench.command('Agent: Verify changes');
    await bench.pick('notes');

    await bench.error(/git/);
  });

  it('verifies with no model, and starts from a test that fails', async () => {
    await step("verifies the user's own change with no model, and labels it", async () => {
      writeFiles(shop, { [SOURCE_PATH]: FIXED_SOURCE });
      await bench.openFile(SOURCE_PATH);
      await bench.command('Agent: Verify changes');
      await bench.pick('shop');

      await bench.statusIs('Verified (shop)');
      await bench.lens('Needed by').waitFor();
      assert.equal(model.requests.length, 0);
    });

    await step("takes none of the user's own change back", async () => {
      await bench.command('Agent: Undo what the proof does not need');

      await bench.error('These changes are your own');
      assert.equal(readFileSync(join(shop, SOURCE_PATH), 'utf8'), FIXED_SOURCE);
    });

    await step('starts from a failing test in the checklist', async () => {
      git(shop, 'checkout', SOURCE_PATH);
      await bench.statusIs('Stale');
      await bench.status.click();
      await bench.statusIs('Not verified');

      await bench.panel.locator('[data-check="tests-pass"]').getByText('not met').click();
      await bench.panel.getByRole('button', { name: 'Fix this test' }).first().click();
      await bench.answer('Fix task in shop');

      await bench.panel.locator('[data-turn="1"]').waitFor();
      await bench.statusIs('Not verified');
      assert.match(
        model.requests.at(-1).text,
        /The test "takes the discount off" in test\/cart.test.js fails/,
      );
    });
  });

  it('starts from a selection, and shows the proposed diff before it writes', async () => {
    model.play([fix, done]);
    await bench.openFile(SOURCE_PATH);
    await bench.goToLine(3);
    await bench.page.keyboard.press('Shift+End');
    await bench.command('Agent: Fix selection');
    await bench.answer('Fix task in shop', TASK);

    await bench.page
      .locator('.editor.modified .view-line', { hasText: /sum\s-\sdiscount/ })
      .waitFor();
    assert.equal(readFileSync(join(shop, SOURCE_PATH), 'utf8'), SOURCE);
    assert.match(
      model.requests.at(-1).text,
      /The user selected src\/cart.js:3:\n```javascript\n {2}return sum;/,
    );
    assert.ok(await bench.editorHasFocus());

    await allow('sum - discount');
    await bench.statusIs('Verified (shop)');
    await bench.page.locator('.tab', { hasText: '(proposed)' }).waitFor({ state: 'detached' });
  });

  it('answers a question, with no checklist', async () => {
    model.play([say('The discount is never used.')]);
    await bench.openFile(SOURCE_PATH);
    await bench.goToLine(3);
    await bench.page.keyboard.press('Shift+End');
    await bench.command('Agent: Ask');
    await bench.answer('Ask about shop', 'What is wrong here?');

    await bench.statusIs('Answered (shop)');
    await bench.panel.getByText('The discount is never used.').waitFor();
    assert.equal(await bench.panel.locator('[data-check]').count(), 0);
    assert.match(model.requests.at(-1).text, /The user selected src\/cart.js:3/);
  });

  it('starts from a problem, asks before it saves, and tells the model of new errors', async () => {
    model.play([edit('rates.json', '"rate": 1', '"rate": oops,'), blocked]);
    await bench.openFile('rates.json');
    await bench.editor.locator('.squiggly-error').waitFor();
    await bench.page.keyboard.type(' ');
    await bench.page.keyboard.press('F8');
    await bench.page.keyboard.press('Escape');
    await bench.page.keyboard.press('ControlOrMeta+.');
    await bench.page.locator('.action-widget').getByText('Fix with proofloop').waitFor();
    await bench.page.keyboard.press('Enter');
    await bench.quickInput.getByRole('button', { name: 'No test can show this' }).click();
    await bench.quickInput.getByRole('button', { name: 'Limit the files' }).click();
    await bench.answer('Scope');
    await bench.quickInput
      .getByText('May change rates.json and tests. No test has to prove it.')
      .waitFor();
    await bench.answer('Fix task in notes');

    await bench
      .card('test')
      .getByRole('button', { name: /no tests/ })
      .click();
    await bench.card('Save').waitFor();
    assert.equal(readFileSync(join(notes, 'rates.json'), 'utf8'), BROKEN);
    await bench.card('Save').getByRole('button', { name: /^Save/ }).click();
    await allow('oops');

    await bench.statusIs('Not verified (notes)');
    assert.equal(
      readFileSync(join(notes, 'rates.json'), 'utf8'),
      ` ${BROKEN.replace('1', 'oops,')}`,
    );
    assert.match(model.requests.at(-1).text, /The editor reports:\nrates.json:3: Expected comma/);
    assert.match(model.requests.at(-1).news, /rates.json:2: Value expected/);
  });

  it('fixes a bug with a model that VS Code provides', async () => {
    await bench.command('Agent: Choose model');
    await bench.pick('Scripted player');
    await bench.page.locator('.statusbar').getByText('The model answered').waitFor();

    await bench.command('Agent: Fix task');
    await bench.pick('shop');
    await bench.answer('Fix task in shop', TASK);
    await allow('sum - discount');

    await bench.statusIs('Verified (shop)');
    assert.equal(model.requests.length, 0);
  });
});
