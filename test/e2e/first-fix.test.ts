// One user's first hour, in one window. Each test starts where the one before it ended.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { git, tempRepo } from '../support/folders';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  TASK,
  blocked,
  done,
  fix,
  read,
  shell,
} from '../support/sample-project';
import { raw, startScriptedModel } from '../support/scripted-model';
import { describeInEditor, openWorkbench } from './support/editor';
import { eventually } from './support/workbench';

const KEY = 'sk-scripted-0123456789abcdef';
const hang = raw(() => {});
const touch = (name) => shell(`node -e "require('fs').writeFileSync('${name}', '')"`);

describeInEditor('a first fix', () => {
  let root, model, bench;
  const onDisk = (path) => readFileSync(join(root, path), 'utf8');

  before(async () => {
    root = tempRepo(FAILING);
    model = await startScriptedModel([read(SOURCE_PATH), done, fix, done], { apiKey: KEY });
    bench = await openWorkbench(root);
    await bench.openFile(SOURCE_PATH);
  });
  after(async () => {
    await bench?.close();
    model?.close();
  });

  it('does not take an empty task', async () => {
    await bench.fix('  ');

    await bench.quickInput.getByText('Say what is wrong').waitFor();
  });

  it('starts nothing without a model, and keeps the task', async () => {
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
  });

  it('asks for a model on first use, and shows a wrong key there', async () => {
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

  it('rejects a false claim, and verifies the real fix without taking the focus', async () => {
    await bench.dialog.getByRole('button', { name: 'Try again' }).click();
    await bench.answer('Address', model.url);
    await bench.answer('API key', KEY);
    await bench.pick('scripted');

    await bench.statusIs('Verified');
    await bench.panel.locator('[data-check="fix-proven"][data-status="pass"]').waitFor();
    assert.equal(onDisk(SOURCE_PATH), FIXED_SOURCE);
    assert.ok(
      model.requests.some(({ news }) => news.includes('takes the discount off')),
      'the model is told why it was rejected',
    );
    assert.ok(await bench.editorHasFocus());
  });

  it('turns stale on one keystroke, and back when it is undone', async () => {
    await bench.lens('Needed by').waitFor();
    await bench.page.keyboard.type(' ');
    await bench.statusIs('Stale');
    await bench.lens('Needed by').waitFor({ state: 'detached' });

    await bench.page.keyboard.press('ControlOrMeta+z');
    await bench.statusIs('Verified');
    await bench.lens('Needed by').waitFor();
  });

  it('stays stale after a save, until one click verifies again', async () => {
    await bench.page.keyboard.type(' ');
    await bench.save();
    await bench.statusIs('Stale');

    await bench.status.click();
    await bench.statusIs('Verified');
    await bench.panel.locator('[data-check="evidence-current"][data-status="pass"]').waitFor();
  });

  it('copies the evidence as Markdown', async () => {
    await bench.command('Agent: Copy evidence');

    await eventually(async () =>
      assert.match(
        await bench.page.evaluate('navigator.clipboard.readText()'),
        /verified[^]*takes the discount off/i,
      ),
    );
  });

  it('runs a command that is allowed, and not one that is denied', async () => {
    model.play([touch('allowed.txt'), touch('denied.txt'), blocked]);
    await bench.fix('Make two files.');

    await bench.statusIs('Waiting for you');
    await bench
      .card('allowed.txt')
      .getByRole('button', { name: /^Allow/ })
      .click();
    await bench.card('denied.txt').getByRole('button', { name: /^Deny/ }).click();

    await bench.statusIs('Not verified');
    assert.deepEqual(
      ['allowed.txt', 'denied.txt'].map((name) => existsSync(join(root, name))),
      [true, false],
    );
  });

  it('refuses a second task while one runs, and stops from the status bar', async () => {
    model.play([read(SOURCE_PATH), hang]);
    await bench.fix('Think for ever.');
    await bench.panel.locator('[data-turn="1"]').waitFor();
    await bench.command('Agent: Fix task');
    await bench.panel.getByTestId('error').getByText('still working').waitFor();

    await bench.statusIs('Turn');
    await bench.status.click();

    await bench.statusIs('Stopped');
  });

  it('goes on after the window is reloaded during a run, without repeating an edit', async () => {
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
    await bench
      .notification('The run stopped when its window closed')
      .getByRole('button', { name: 'Resume' })
      .click();

    await bench.statusIs('Verified');
    assert.equal(onDisk(SOURCE_PATH), FIXED_SOURCE);
  });

  it('reopens a past run', async () => {
    await bench.command('Agent: Show past runs');
    await bench.panel.locator('[data-run]', { hasText: 'Think for ever.' }).click();

    await bench.statusIs('Stopped');
  });

  it('has written the key to no setting, log or journal', () => {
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
