// A plan before the first edit, and the way back to any turn.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  blocked,
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  shell,
  SOURCE,
  SOURCE_PATH,
  TASK,
} from '../support/sample-project';
import { call, say } from '../support/scripted-model';
import { assertAccessible } from './support/accessible';
import { describeInEditor } from './support/editor';
import { step, useProjectWindow } from './support/fixture';
import { eventually } from './support/workbench';

const PLAN = `total() in src/cart.js takes a discount and never uses it.

1. Subtract the discount from the sum.
2. Leave the callers alone.
3. "takes the discount off" fails today, and will prove the change.`;
const propose = (plan) => call('propose_plan', { plan, kind: 'feature', scope: ['src'] });

describeInEditor('a user who directs the turns', () => {
  let root, model, bench;
  const source = () => readFileSync(join(root, SOURCE_PATH), 'utf8');
  const field = (name) => bench.panel.getByRole('textbox', { name, exact: true });
  const planIsReady = () => bench.panel.locator('.plan .primary[aria-disabled="false"]').waitFor();
  const press = async (...keys) => {
    for (const key of keys) await bench.page.keyboard.press(key);
  };

  async function lookInEachTheme(name) {
    assert.ok((await bench.panel.locator('main').boundingBox()).width <= 300);
    for (const theme of ['light', 'high-contrast', 'dark']) {
      await bench.useTheme(theme);
      await bench.panel.locator(`body.vscode-${theme}`).waitFor();
      await assertAccessible(bench.panel);
      await bench.screenshot(`${name} ${theme}`);
    }
  }

  useProjectWindow({ files: FAILING }, (parts) => ({ root, model, bench } = parts));

  it('gets a plan, sends it back, and accepts it with edits after a reload', async () => {
    await step('asks for a plan, and nothing is written', async () => {
      model.play([read(SOURCE_PATH), fix, propose('Mend it.')]);
      await bench.command('Agent: Show panel');
      await bench.page.locator('.part.sidebar').getByRole('button', { name: 'New task' }).click();
      await field('Describe what should change').fill(TASK);
      await bench.panel.getByLabel('Plan first').press('Space');
      await bench.panel.getByText('The plan will propose a kind').waitFor();
      await lookInEachTheme('plan first');
      await field('Describe what should change').press('Enter');
      await bench.statusIs('A plan awaits you');
      assert.equal(await field('The plan').inputValue(), 'Mend it.');
      assert.equal(source(), SOURCE);
    });

    await step('sends it back with a remark', async () => {
      model.play([propose(PLAN)]);
      await planIsReady();
      await field('Your remark').fill('Name the steps.');
      await press('Enter');
      await eventually(async () => assert.equal(await field('The plan').inputValue(), PLAN));
      assert.match(model.requests.at(-1).news, /Name the steps\.$/);
      assert.equal(await field('Your remark').inputValue(), '');
      await lookInEachTheme('plan');
    });

    await step('edits it by keyboard, and keeps the edits over a reload', async () => {
      await bench.command('Agent: Show panel');
      await bench.panel.locator('.plan:focus').waitFor();
      await press('Tab', 'ControlOrMeta+End');
      await bench.page.keyboard.type(' No rounding.');
      await press('Tab', 'ArrowLeft', 'Tab');
      await bench.page.keyboard.type(SOURCE_PATH);
      await bench.reload();
      await bench.statusIs('A plan awaits you');
      await bench.command('Agent: Show panel');
      assert.equal(await field('The plan').inputValue(), `${PLAN} No rounding.`);
    });

    await step('accepts it, which sets the kind and the scope', async () => {
      model.play([fix, done]);
      await planIsReady();
      await field('Your remark').focus();
      await press('Tab', 'Enter');
      await bench.statusIs('Verified');
      await bench.panel.getByText(`as a fix that may change ${SOURCE_PATH} and tests`).waitFor();
      assert.match(model.requests.at(-2).news, /No rounding\.[^]*change only src\/cart.js/);
      assert.equal(source(), FIXED_SOURCE);
      await bench.screenshot('plan carried out');
    });
  });

  it('asks for a plan from the palette, and can reach the buttons of a long one', async () => {
    model.play([propose('One more step.\n'.repeat(200))]);
    await bench.command('Agent: Fix task');
    await bench.quickInput.getByRole('button', { name: 'Plan first' }).click();
    await bench.quickInput.getByText('You get a plan first.').first().waitFor();
    await bench.answer('Fix task', TASK);
    await planIsReady();

    await bench.screenshot('long plan');
    const bottomOf = async (part) => {
      const { y, height } = await bench.panel.locator(part).boundingBox();
      return y + height;
    };
    assert.ok((await bottomOf('.plan')) <= (await bottomOf('main')));
  });

  it('goes back to a turn, redoes that, and goes on with another message', async () => {
    const own = 'let mine;\n';
    const wrong = edit(SOURCE_PATH, 'return sum;', 'return 6;');
    const made = join(root, 'made.txt');
    model.play([
      read(SOURCE_PATH),
      [say('The test wants 6.'), wrong],
      shell('echo made > made.txt'),
      blocked,
    ]);
    await bench.fix(TASK);
    await bench.cardIsReady('made.txt');
    assert.equal(await bench.button(/^Go back/).count(), 0, 'a live run cannot go back');
    await bench
      .button(/^Allow/)
      .first()
      .click();
    await bench.reportSays('Blocked');
    await bench.openFile(SOURCE_PATH);
    await bench.goToLine(1);
    await bench.page.keyboard.type(own);
    await bench.page.locator('.tab.active.dirty').waitFor();

    await step('is told what stays, and keeps an unsaved edit', async () => {
      await bench.button('Go back to turn 1').press('Enter');
      await bench.dialog.waitFor();
      await bench.screenshot('going back asks');
      assert.match(await bench.answerDialog('Go back'), /not taken back:\s+echo made/);
      await bench.reportSays('stands after turn 1');
      assert.deepEqual([source(), existsSync(made)], [own + SOURCE, false]);
      assert.equal(await bench.panel.locator('.left .turn').count(), 3);
      await bench.button('Keep all').waitFor({ state: 'detached' });
      await lookInEachTheme('went back');
    });

    await step('redoes it', async () => {
      await bench.button(/^Redo/).press('Enter');
      await bench.reportSays('Blocked');
      assert.deepEqual([source(), existsSync(made)], [own + SOURCE.replace('sum;', '6;'), true]);
    });

    await step("goes back from the turn's own page, and on from there", async () => {
      await bench.button(/^Turn 1:/).press('Enter');
      await bench.panel.getByText('What the model saw').waitFor();
      await assertAccessible(bench.panel);
      await bench.screenshot('turn page');
      await bench.button('Go back to this turn').press('Enter');
      await bench.answerDialog('Go back');
      await bench.reportSays('stands after turn 1');
      model.play([fix, done]);
      await bench.panel.getByTestId('composer').fill('Subtract the discount.');
      await press('Enter');
      await bench.statusIs('Verified');
      assert.doesNotMatch(model.requests.at(-1).text, /wants 6|return 6/);
      assert.equal(source(), own + FIXED_SOURCE);
    });
  });
});
