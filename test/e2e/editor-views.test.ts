// The editor's own views (Problems, Testing, Source Control), and the tool for its own agent.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tempRepo, writeFiles } from '../support/folders';
import {
  BUG,
  DISCOUNT_TEST,
  FAILING,
  FIX,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  TASK,
  TEST_PATH,
  UNCOVERED,
  blocked,
  done,
  edit,
  fix,
  manifest,
  testFile,
} from '../support/sample-project';
import { describeInEditor } from './support/editor';
import { step, useFoldersWindow } from './support/fixture';
import { eventually } from './support/workbench';

const SETTINGS = {
  'git.enabled': true,
  'chat.disableAIFeatures': false,
  'proofloop.labelHunks': false,
  'scm.alwaysShowActions': true,
};
const SHOP = {
  ...FAILING,
  [TEST_PATH]: testFile(
    SUM_TEST,
    "test('takes the discount off', () => assert.equal(total([1999], 417), 1582));",
  ),
};
const SPECIAL_CASE = '  if (discount === 417) return 1582;';
const WITH_SHORTCUT = `${SPECIAL_CASE}\n${BUG}`;
const WITH_UNRUN_LINE = `  if (discount < 0) {\n    throw new RangeError('negative');\n  }\n${FIX}`;

describeInEditor("the editor's own views", () => {
  let shop, empty, model, bench, javaScriptStarted;
  const changeSource = (lines) => writeFiles(shop, { [SOURCE_PATH]: SOURCE.replace(BUG, lines) });
  const problem = (text) =>
    bench.page.locator('.markers-panel .monaco-list-row', { hasText: text });
  const testRow = (text) =>
    bench.page.locator('.test-explorer .monaco-list-row', { hasText: text });
  const verifyButtonOf = (repository) =>
    bench.page
      .locator('.scm-view .scm-provider', { hasText: repository })
      .getByRole('button', { name: 'Verify changes' });
  const modelIsTold = (pattern) =>
    eventually(() => assert.match(model.requests.at(-1).text, pattern));

  /** The view and its command exist only while some extension lists tests. */
  async function showTests() {
    await bench.page.locator('.activitybar .codicon-test-view-icon').waitFor();
    await bench.command('Testing: Focus on Test Explorer View');
  }

  /** The editor drops a request for quick fixes if its own JavaScript support starts meanwhile. */
  async function startJavaScript() {
    await bench.openFile(SOURCE_PATH);
    await bench.page.locator('.breadcrumbs-control').getByText('total').waitFor();
    await bench.command('View: Close Editor');
  }

  async function verifyShop() {
    await bench.command('Agent: Verify changes');
    await bench.pick('shop');
  }

  /** Goes from the Problems view to the line, and opens its quick fixes by keyboard. */
  async function quickFixesOf(text) {
    await problem(text).dblclick();
    await eventually(async () => assert.ok(await bench.editorHasFocus()));
    // The editor's own request for the light bulb would cancel ours.
    await bench.editor
      .locator('.lightBulbWidget:visible, [class*="gutter-lightbulb"]')
      .first()
      .waitFor();
    await bench.page.keyboard.press('ControlOrMeta+.');
    const rows = bench.page.locator('.action-widget .monaco-list-row.action');
    await rows.first().waitFor();
    return (await rows.allInnerTexts()).map((title) => title.trim());
  }

  async function applyQuickFix(text, title) {
    const titles = await quickFixesOf(text);
    const index = titles.findIndex((each) => each.startsWith(title));
    assert.ok(index >= 0, `${title} is not among ${titles}`);
    for (let row = 0; row < index; row++) await bench.page.keyboard.press('ArrowDown');
    await bench.page.keyboard.press('Enter');
  }

  useFoldersWindow(
    {
      makeFolders: () => ({ other: tempRepo(UNCOVERED), shop: tempRepo(SHOP) }),
      settings: SETTINGS,
      developed: [join(__dirname, 'neighbour')],
    },
    (parts) => ({ shop, empty, model, bench } = parts),
  );
  beforeEach(() => (javaScriptStarted ??= startJavaScript()));

  it("verifies a repository from Source Control, and marks the change's findings", async () => {
    changeSource(WITH_SHORTCUT);

    await step('verifies the repository whose button it is', async () => {
      await bench.page.keyboard.press('Control+Shift+G');
      await verifyButtonOf('shop').click();

      await bench.statusIs('Not verified (shop)');
    });

    await step('shows the finding at its line, with fixes of its own alone', async () => {
      await bench.command('Problems: Focus on Problems View');
      await problem(/This line is fitted to.*No shortcuts.*Ln 3, Col 3/).waitFor();

      const titles = await quickFixesOf('is fitted to');

      await bench.screenshot('quick fixes of a finding');
      await bench.page.keyboard.press('Escape');
      assert.deepEqual(
        titles.filter((title) => /proofloop|finding/.test(title)),
        ['Mend with proofloop', 'Waive this finding'],
      );
    });

    await step('takes it away while the file is edited', async () => {
      await bench.page.keyboard.type(' ');
      await problem('is fitted to').waitFor({ state: 'detached' });
      await bench.page.keyboard.press('ControlOrMeta+z');
      await problem('is fitted to').waitFor();
    });

    await step('offers a task that mends it', async () => {
      await applyQuickFix('is fitted to', 'Mend');

      await bench.quickInput.getByText(`About ${SOURCE_PATH}:3`).waitFor();
      await bench.page.keyboard.press('Escape');
    });

    await step('waives it', async () => {
      await applyQuickFix('is fitted to', 'Waive');

      await bench.statusIs('Verified, with a waiver');
      await problem('is fitted to').waitFor({ state: 'detached' });
    });
  });

  it('verifies a repository that lies inside an open folder, and leads from a finding to its card', async () => {
    const inner = join(shop, 'inner');
    cpSync(tempRepo(FAILING), inner, { recursive: true });
    writeFiles(inner, { [SOURCE_PATH]: FIXED_SOURCE, [TEST_PATH]: testFile(DISCOUNT_TEST) });
    await bench.command('Git: Open Repository');
    await bench.quickInput.locator('.quick-input-box input').fill(inner);
    await bench.quickInput.getByRole('button', { name: 'Open Repository' }).click();
    await bench.page.keyboard.press('Control+Shift+G');

    await verifyButtonOf('inner').click();

    await bench.cardIsReady('adds the prices');
    await bench.command('Problems: Focus on Problems View');
    await applyQuickFix(/adds the prices.*Ln 1, Col 1/, 'Answer in the proofloop panel');
    await bench.card('adds the prices').getByRole('button').first().click();
    await bench.statusIs('Verified, with a waiver (inner)');
  });

  it("hands a finding back to the run's model, and then the lines that no test runs", async () => {
    model.play([edit(SOURCE_PATH, BUG, WITH_SHORTCUT), done, blocked]);
    await bench.command('Agent: Fix task');
    await bench.pick('shop');
    await bench.answer('Fix task in shop', TASK);
    await bench.statusIs('Not verified (shop)');
    await bench.command('Problems: Focus on Problems View');

    model.play([edit(SOURCE_PATH, WITH_SHORTCUT, WITH_UNRUN_LINE), done]);
    await applyQuickFix('is fitted to', 'Mend');

    await bench.statusIs('Verified (shop)');
    await modelIsTold(/Mend this finding at src\/cart.js:3\. This line is fitted to/);
    await problem(/No test runs this line.*Ln 4, Col 5/).waitFor();
    await bench.screenshot('weak spots as problems');

    model.play([blocked]);
    await applyQuickFix('No test runs this line', 'Strengthen the tests');

    await modelIsTold(/src\/cart.js:4: No test runs this line/);
    await bench.statusIs(/erified/);
  });

  it('lists the failing and the proving tests of a run, and no other', async () => {
    writeFiles(shop, { [SOURCE_PATH]: SOURCE.replace('all + price', 'price + all') });
    await bench.openFile(TEST_PATH);
    await verifyShop();
    await bench.statusIs('Not verified (shop)');

    await step('shows the failure at its line', async () => {
      await showTests();

      await testRow('takes the discount off').locator('.codicon-testing-failed-icon').waitFor();
      await bench.editor.locator('.test-error-content-widget', { hasText: '1582' }).waitFor();
      assert.equal(await testRow('adds the prices').count(), 0);
      await bench.screenshot('a failing test');
    });

    await step('fixes it from there, and then lists it as the proof', async () => {
      model.play([fix, done]);
      await testRow('takes the discount off').hover();
      await testRow('takes the discount off').getByLabel('Fix with proofloop').click();
      await bench.answer('Fix task in shop');

      await bench.statusIs('Verified (shop)');
      assert.match(model.requests[0].text, /"takes the discount off" in test\/cart.test.js fails/);
      await showTests();
      await testRow('proves the change').locator('.codicon-testing-passed-icon').waitFor();
      await bench.editor.locator('.test-error-content-widget').waitFor({ state: 'detached' });
      await bench.screenshot('a proving test');
    });

    await step('dims it once a file changes, and verifies again from its button', async () => {
      writeFiles(shop, { [SOURCE_PATH]: FIXED_SOURCE });
      await testRow('proves the change').locator('.retired').waitFor();

      await testRow('proves the change').hover();
      await testRow('proves the change').getByLabel('Run Test', { exact: true }).click();

      await bench.statusIs('Verified (shop)');
      await showTests();
      await testRow('proves the change')
        .locator('.codicon-testing-passed-icon:not(.retired)')
        .waitFor();
      await bench.screenshot('verified from the testing view');
    });
  });

  it("offers to fix a failing test of the project's own test extension", async () => {
    await bench.command('Neighbour: Report a failure');
    await showTests();
    await testRow('discounts').locator('.codicon-testing-failed-icon').waitFor();
    assert.equal(await testRow('sums').getByLabel('Fix with proofloop').count(), 0);

    await step('from its menu, with its name and place', async () => {
      await testRow('discounts').click({ button: 'right' });
      await bench.page.getByRole('menuitem', { name: 'Fix with proofloop' }).hover();
      await bench.page.keyboard.press('Enter');
      await bench.answer('Fix task in shop');

      await modelIsTold(/the test "discounts" \(test\/cart.test.js:5\) fails/);
      await bench.statusIs('Not verified (shop)');
    });

    await step('from its failure, with that too', async () => {
      await showTests();
      await testRow('discounts').click();
      const button = bench.page.locator('.floating-click-widget', {
        hasText: 'Fix with proofloop',
      });
      await button.waitFor();
      await bench.screenshot('a failure of another extension');
      await button.click();
      await bench.answer('Fix task in shop');

      await modelIsTold(
        /:5:\n```\nThe totals differ\n```\nExpected:\n```\n6\n```\nActual:\n```\n10/,
      );
      await bench.statusIs('Not verified (shop)');
    });
    await bench.command('Neighbour: Forget the tests');
  });

  it("judges a change for the editor's own agent", async () => {
    const answerFile = join(empty, 'answer.txt');
    const answerIs = (pattern) =>
      eventually(() => assert.match(readFileSync(answerFile, 'utf8'), pattern));
    async function call(input) {
      rmSync(answerFile, { force: true });
      await bench.command('Neighbour: Call the tool');
      await bench.answer('Input of the tool', JSON.stringify(input));
    }
    changeSource(WITH_SHORTCUT);

    await step('takes no waiver, and guesses no folder', async () => {
      await call({ folder: 'shop', waive: ['all'] });
      await answerIs(/^Error: .*only base and folder/s);
      await call({});
      await answerIs(/^Error: Set folder to one of the open folders/);
    });

    await step('asks first, shows the run, and says what to mend', async () => {
      await call({ folder: shop });
      await bench.dialog.waitFor();
      await bench.screenshot('the tool asks');

      assert.match(await bench.answerDialog('Yes'), /in .?shop.?\. It runs the project's tests/);

      await answerIs(/^proofloop: not verified.*no-shortcuts fails/s);
      await bench.panel.locator('[data-check="no-shortcuts"][data-status="fail"]').waitFor();
    });

    await step('verifies the mended change', async () => {
      changeSource(FIX);
      await call({ folder: 'shop', base: '' });
      await bench.answerDialog('Yes');

      await answerIs(/^proofloop: verified/);
    });

    await step('stops the tests when the agent is cancelled', async () => {
      const endless = 'echo still going && node -e "setInterval(() => {}, 1000)"';
      writeFiles(shop, { 'package.json': manifest(endless) });
      await call({ folder: 'shop' });
      await bench.answerDialog('Yes');
      await bench.panel.getByTestId('live').getByText('still going').waitFor();

      await bench.command('Neighbour: Cancel the call');

      await bench.reportSays('You stopped the checks');
      await answerIs(/^Error: Canceled/);
    });
    assert.equal(model.requests.length, 0);
  });
});
