// Planted faults and the second opinion, from the verdict to stronger tests.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/folders';
import { edit, manifest, read, write } from '../support/sample-project';
import { call, say } from '../support/scripted-model';
import { assertAccessible } from './support/accessible';
import { describeInEditor } from './support/editor';
import { settingsFor, step, useProjectWindow } from './support/fixture';
import { eventually } from './support/workbench';

const TASK = 'Orders from 50 euros on ship free, and a negative total is refused.';
const SOURCE_PATH = 'src/fee.js';
const SOURCE = `function fee(total) {
  return 5;
}

module.exports = { fee };
`;
const testFile = (...tests) =>
  [
    "const assert = require('node:assert');",
    "const { test } = require('node:test');",
    "const { fee } = require('../src/fee');",
    '',
    ...tests,
    '',
  ].join('\n');
const FILES = {
  'package.json': manifest('node --test'),
  [SOURCE_PATH]: SOURCE,
  'test/fee.test.js': testFile("test('a small order pays', () => assert.equal(fee(10), 5));"),
};
const LARGE = testFile("test('a large order is free', () => assert.equal(fee(80), 0));");
const LIMITS = testFile(
  "test('the limit itself is free', () => assert.equal(fee(50), 0));",
  "test('just below the limit pays', () => assert.equal(fee(49), 5));",
  "test('an empty order pays', () => assert.equal(fee(0), 5));",
  "test('a negative total is refused', () => assert.throws(() => fee(-1), RangeError));",
);

const body = (sign) => `  if (total < 0) {
    throw new RangeError('The total is negative.');
  }
  return total ${sign} 50 ? 0 : 5;`;
const done = call('finish', { status: 'done', summary: 'Orders from 50 euros on ship free.' });
const change = (sign) => [
  [say('The fee is the same for every total.'), read(SOURCE_PATH)],
  [edit(SOURCE_PATH, '  return 5;', body(sign)), write('test/free.test.js', LARGE)],
  done,
];

/** One step for the shared server, which plays a script for each model's name. */
function twoModels(first, second) {
  const scripts = { scripted: [...first], critic: [...second] };
  return ({ body: { model } }) => {
    const steps = scripts[model];
    return steps.length > 1 ? steps.shift() : steps[0];
  };
}
const OPINION = [write('test/limits.test.js', LIMITS), done];

describeInEditor('how strong the proof is', () => {
  let root, model, bench;
  const row = (text) => bench.panel.locator('.checklist .row-main', { hasText: text });
  const marks = () => bench.editor.locator('.glyph-margin-widgets [class*="TextEditorDecoration"]');
  const marksAre = (count) => eventually(async () => assert.equal(await marks().count(), count));

  async function hoverOver(code) {
    await bench.page.mouse.move(0, 0);
    await bench.editor
      .locator('.view-line', { hasText: code })
      .hover({ position: { x: 60, y: 8 } });
    return bench.editor.locator('.monaco-hover:not(.hidden)');
  }

  /** Leaves a picture for each theme in .screenshots/. */
  async function lookInEveryTheme(name) {
    for (const theme of ['light', 'high-contrast', 'dark']) {
      await bench.useTheme(theme);
      await bench.panel.locator(`body.vscode-${theme}`).waitFor();
      await assertAccessible(bench.panel);
      await bench.screenshot(`${name} ${theme}`);
    }
    const heightOf = async (part) => (await bench.panel.locator(part).boundingBox()).height;
    assert.ok((await heightOf('.flow')) >= (await heightOf('main')) / 2, 'the turns have room');
  }

  useProjectWindow({ files: FILES }, (parts) => ({ root, model, bench } = parts));

  it('marks what the tests miss, and has the model strengthen them', async () => {
    await bench.openFile(SOURCE_PATH);
    model.play(change('>='));
    await bench.submitTask('Ship free from 50 euros on. Refuse a negative total.');
    await bench.panel.locator('.header', { hasText: 'Ship free from' }).waitFor();

    await step('plants faults by itself, and marks the lines in the gutter', async () => {
      await bench.panel.locator('[data-remark="strength"][data-standing="weak"]').waitFor();
      await row(/Tests catch \d+ of \d+ planted faults/).waitFor();
      await marksAre(3);
      await lookInEveryTheme('weak tests');
    });

    await step('takes the marks away while the file is edited', async () => {
      await bench.goToLine(7);
      await bench.page.keyboard.type(' ');
      await marksAre(0);
      await bench.page.keyboard.press('ControlOrMeta+z');
      await marksAre(3);
    });

    await step('shows each fault in a hover, from where it goes to the model', async () => {
      await (await hoverOver('RangeError')).getByText('No test runs this line').waitFor();
      await bench.page.keyboard.press('Escape');
      const hover = await hoverOver('total >= 50');
      await hover.getByText('`total >= 50` could be `total > 50`, and every test').waitFor();
      await bench.screenshot('hover of a fault');
      model.play([write('test/limits.test.js', LIMITS), done]);

      await hover.getByText('Strengthen the tests').click();

      await row(/Tests catch (\d+) of \1 planted faults/).waitFor();
      await bench.statusIs('Verified');
      await marksAre(0);
      await bench.panel.getByTestId('kind').getByText('fix').waitFor();
      await bench.panel.getByTestId('headline').getByText('was verified as a fix').waitFor();
      assert.ok(model.requests.some(({ news }) => news.includes('could be `total > 50`')));
      await bench.screenshot('strong tests');
    });
  });

  it('plants faults only on request once that is turned off, in changes made by hand too', async () => {
    await bench.useFolderSettings(root, { 'proofloop.plantFaults': false });
    writeFiles(root, {
      [SOURCE_PATH]: SOURCE.replace('  return 5;', body('>=')),
      'test/free.test.js': LARGE,
    });
    await bench.command('Agent: Verify changes since a branch or commit');
    await bench.answer('Verify changes since', 'HEAD');
    await bench.reportSays('Result');
    await row('No faults planted').waitFor();

    await bench.button('Plant faults').click();
    await bench.panel
      .locator('.place')
      .getByRole('button', { name: `${SOURCE_PATH}:2` })
      .click();
    await marksAre(3);
    model.play([write('test/limits.test.js', LIMITS), done]);
    await bench.button('Strengthen the tests').click();

    await bench.panel.getByTestId('kind').getByText('tests').waitFor();
    await bench.statusIs('Verified');
    assert.ok(existsSync(join(root, 'test/limits.test.js')));
  });

  it('gets a second opinion from a model of its own, whose tests can be read and added', async () => {
    await step('has the second model in the picker', async () => {
      await bench.command('Agent: Choose model');
      await bench.pick('Model for second opinions');
      await bench.row('The same model').waitFor();
      await bench.quickInput.locator('.quick-input-box input').fill('critic');
      await bench.pick('Use this name');
      const settings = join(bench.profile, 'User/settings.json');
      await eventually(() => assert.match(readFileSync(settings, 'utf8'), /secondModel": "critic/));
    });

    await step('asks it about a verified fix', async () => {
      model.play([twoModels(change('>='), OPINION)]);
      await bench.fix(TASK);

      await bench.button('Get one').click();

      await bench.panel.locator('[data-check="second-opinion"][data-status="pass"]').waitFor();
      await bench.panel.locator('[data-remark="strength"][data-standing="weak"]').waitFor();
      assert.ok(!existsSync(join(root, 'test/limits.test.js')));
    });

    await step('shows its tests', async () => {
      await bench.button('Read its tests').click();

      await bench.editor.locator('.view-line', { hasText: 'the limit itself is free' }).waitFor();
      await bench.screenshot('second opinion met');
    });

    await step('adds them in one click, and is verified with them', async () => {
      await bench.button('Add to the project').click();

      await row(/Tests catch (\d+) of \1 planted faults/).waitFor();
      await bench.statusIs('Verified');
      assert.equal(readFileSync(join(root, 'test/limits.test.js'), 'utf8'), LIMITS);
      assert.equal(await bench.button('Add to the project').count(), 0);
    });
  });

  it('gets one for every task by a setting, and puts its disagreement first', async () => {
    await bench.useSettings({
      ...settingsFor(model),
      'proofloop.secondOpinion': true,
      'proofloop.secondModel': 'critic',
    });
    model.play([twoModels(change('>'), OPINION)]);
    await bench.fix(TASK);
    await bench.reportSays('Stopped making progress');

    const first = bench.panel.locator('.checklist li').first();
    await first.getByText('the limit itself is free').waitFor();
    await first.getByRole('button', { name: 'Read its tests' }).waitFor();
    await lookInEveryTheme('second opinion not met');

    await first.getByRole('button', { name: /^Waive/ }).click();

    await bench.statusIs('Verified, with a waiver');
  });
});
