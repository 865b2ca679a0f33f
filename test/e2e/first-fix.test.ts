// One user's first hour: no model is chosen, and no key is stored.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { git, tempRepo } from '../support/folders';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  TASK,
  done,
  fix,
  read,
} from '../support/sample-project';
import { raw, startScriptedModel } from '../support/scripted-model';
import { describeInEditor, openWorkbench } from './support/editor';
import { step } from './support/fixture';
import { eventually } from './support/workbench';

const KEY = 'sk-scripted-0123456789abcdef';
const LINK = '[a](command:proofloop.showLog)';
const hang = raw(() => {});

describeInEditor('a first fix', () => {
  let root, model, bench;
  const onDisk = (path) => readFileSync(join(root, path), 'utf8');

  before(async () => {
    root = tempRepo(FAILING);
    model = await startScriptedModel([read(SOURCE_PATH), done, fix, done], { apiKey: KEY });
    bench = await openWorkbench(root);
  });
  afterEach(function () {
    return bench.tidyAfter(this.currentTest);
  });

  after(async () => {
    await bench?.close();
    model?.close();
  });

  it('does not take an empty task', async () => {
    await bench.submitTask('  ');

    await bench.quickInput.getByText('Say what is wrong').waitFor();
  });

  it('leads from no model to a verified fix, and outlasts a reload', async () => {
    await step('starts nothing without a model, and keeps the task with its limit', async () => {
      await bench.openFile(SOURCE_PATH);
      await bench.command('Agent: Fix task');
      await bench.quickInput.getByRole('button', { name: 'Limit the files' }).click();
      await bench.answer('Scope', `${SOURCE_PATH}, ${LINK}`);
      await bench.answer('Fix task', TASK);
      await bench.row('Another endpoint').waitFor();
      await bench.page.keyboard.press('Escape');
      await bench
        .notification('No model is chosen')
        .getByRole('button', { name: 'Choose model' })
        .waitFor();

      await bench.command('Agent: Fix task');
      await eventually(async () =>
        assert.equal(await bench.quickInput.locator('.quick-input-box input').inputValue(), TASK),
      );
      await bench.quickInput.getByText(`May change ${SOURCE_PATH}, [a]`).waitFor();
      assert.equal(await bench.quickInput.locator('.quick-input-message a').count(), 0);
    });

    await step('asks for a model on first use, and shows a wrong key there', async () => {
      await bench.answer('Fix task');
      await bench.pick('Another endpoint');
      await bench.answer('Address', model.url);
      await bench.answer('API key', 'sk-wrong');

      await bench.dialog.getByText(/key/).waitFor();
      assert.doesNotMatch(
        readFileSync(join(bench.profile, 'User/settings.json'), 'utf8'),
        /proofloop/,
      );
    });

    await step(
      'rejects a false claim, and verifies the real fix without taking the focus',
      async () => {
        await bench.dialog.getByRole('button', { name: 'Try again' }).click();
        await bench.answer('Address', model.url);
        await bench.quickInput.getByText('to keep the key that you entered').waitFor();
        await bench.answer('API key', KEY);
        await bench.row('scripted').waitFor();
        await bench.answer('Model', 'scrip');

        await bench.statusIs('Verified');
        await bench.headlineSays('1 test fails on the old source and passes now.');
        assert.equal(onDisk(SOURCE_PATH), FIXED_SOURCE);
        assert.equal(model.requests[0].body.model, 'scripted', 'part of a name picks its match');
        assert.ok(
          model.requests.some(({ news }) => news.includes('takes the discount off')),
          'the model is told why it was rejected',
        );
        assert.ok(await bench.editorHasFocus());
      },
    );

    await step('turns stale on one keystroke, and back when it is undone', async () => {
      await bench.lens('Needed by').waitFor();
      await bench.page.keyboard.type(' ');
      await bench.statusIs('Stale');
      await bench.lens('Needed by').waitFor({ state: 'detached' });

      await bench.page.keyboard.press('ControlOrMeta+z');
      await bench.statusIs('Verified');
      await bench.lens('Needed by').waitFor();
    });

    await step('stays stale after a save, until one click verifies again', async () => {
      await bench.page.keyboard.type(' ');
      await bench.save();
      await bench.statusIs('Stale');

      await bench.status.click();
      await bench.statusIs('Verified');
      await bench.button('All 7 checks met').waitFor();
    });

    await step('copies the evidence as Markdown', async () => {
      await bench.command('Agent: Copy evidence');

      await eventually(async () =>
        assert.match(
          await bench.page.evaluate('navigator.clipboard.readText()'),
          /verified[^]*A test proves the fix: .*takes the discount off/i,
        ),
      );
    });

    await step(
      'goes on after the window is reloaded during a run, without repeating an edit',
      async () => {
        git(root, 'checkout', SOURCE_PATH);
        await bench.editor.getByText('- discount').waitFor({ state: 'detached' });
        assert.equal(onDisk(SOURCE_PATH), SOURCE);
        model.play([fix, hang]);
        await bench.fix(TASK);
        await bench.lens('Keep').waitFor();
        await bench.panel.locator('[data-turn="1"]').waitFor();

        await bench.reload();
        await bench.lens('Keep').waitFor();
        model.play([done]);
        await bench.statusIs('Interrupted');
        await bench.reportSays(/^InterruptedIts window was closed or reloaded/);
        await bench.button('Resume').click();

        await bench.statusIs('Verified');
        assert.equal(onDisk(SOURCE_PATH), FIXED_SOURCE);
      },
    );

    await step('has its labels after a reload, and its verdict with nothing open', async () => {
      await bench.lens('Needed by').waitFor();
      await bench.button(/^Tests catch/).waitFor();
      await bench.reload();
      await bench.lens('Needed by').waitFor();

      await bench.command('Agent: Keep all changes');
      await bench.lens('Keep').waitFor({ state: 'detached' });
      await bench.command('View: Close All Editors');
      await bench.command('View: Show Explorer');
      await bench.reload();

      await bench.statusIs('Verified');
    });

    await step('has written the key to no setting, log or journal', () => {
      const files = readdirSync(bench.profile, { recursive: true, withFileTypes: true }).filter(
        (entry) => entry.isFile() && /\.(jsonl?|log)$/.test(entry.name),
      );
      const texts = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

      assert.ok(
        texts.some((text) => text.includes('Stopped (finished)')),
        'the log is among the files',
      );
      assert.ok(texts.every((text) => !text.includes(KEY)));
    });
  });
});
