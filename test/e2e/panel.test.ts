// The panel in a real VS Code, on real runs with a scripted model.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../support/folders';
import {
  blocked,
  done,
  edit,
  FAILING,
  fix,
  read,
  runTests,
  shell,
  SOURCE_PATH,
  TASK,
  testFile,
  write,
} from '../support/sample-project';
import { call, say } from '../support/scripted-model';
import { assertAccessible } from './support/accessible';
import { describeInEditor } from './support/editor';
import { useProjectWindow } from './support/fixture';
import { eventually } from './support/workbench';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
// Windows allows no angle brackets in a name.
const MARKUP_FILE =
  process.platform === 'win32' ? '&lt;b&gt;.txt' : '<img src=x onerror=alert(1)>.txt';
const FILES = {
  ...FAILING,
  'test/markup.test.js': testFile(
    `test(${JSON.stringify(MARKUP)}, () => assert.equal(total([1], 1), 0));`,
  ),
};
const touch = (name) => shell(`node -e "require('fs').writeFileSync('${name}', '')"`);

describeInEditor('the panel', () => {
  let bench, panel, model, folder;
  const button = (name) => bench.button(name);
  const titleButton = (name) => bench.page.locator('.part.sidebar').getByRole('button', { name });
  const verdictIs = (text) =>
    panel
      .getByTestId('verdict')
      .filter({ hasText: new RegExp(`^${text}$`) })
      .waitFor();
  const hasFocus = (locator) =>
    eventually(async () =>
      assert.ok(
        await locator.evaluate(
          (element) => document.hasFocus() && element === document.activeElement,
        ),
      ),
    );

  async function start(task, script) {
    model.play(script);
    await titleButton('New task').click();
    await panel.getByTestId('welcome').waitFor();
    await hasFocus(panel.getByTestId('composer'));
    await bench.page.keyboard.insertText(task);
    await bench.page.keyboard.press('Enter');
    await panel.getByTestId('verdict').waitFor();
  }

  useProjectWindow({ files: FILES }, (parts) => {
    ({ root: folder, model, bench } = parts);
    panel = bench.panel;
  });
  beforeEach(async () => {
    await bench.command('Agent: Show panel');
    await panel.locator('main').waitFor();
  });

  it('explains itself where a task begins', async () => {
    await titleButton('New task').click();

    await panel.getByRole('heading', { name: 'Make a change, with proof' }).waitFor();
    await button('Options').click();
    await panel.getByLabel('No test can show this').waitFor();
    await panel.getByLabel('Get a second opinion').waitFor();
    await assertAccessible(panel);
  });

  it('shows markup in a task, a reply, a file name and a test name as text', async () => {
    const reply = `${MARKUP}\n\n**bold** <b>inline</b> ![pixel](${model.url}/pixel.png) [run](command:workbench.action.closeSidebar) [js](javascript:alert(1)) [docs](${model.url})`;
    await start(`Task ${MARKUP}`, [[say(reply), write(MARKUP_FILE, MARKUP), runTests], blocked]);
    await verdictIs('not verified');
    for (const name of [/^Write/, /^Tests pass/]) await button(name).click();
    await panel.locator('.patch').waitFor();

    for (const [where, text] of [
      ['.bubble', MARKUP],
      ['[data-turn="1"] .markdown', MARKUP],
      ['.patch', MARKUP],
      ['.tests', MARKUP],
      ['[data-file]', MARKUP_FILE],
    ]) {
      assert.ok((await panel.locator(where).first().textContent()).includes(text), where);
    }
    assert.equal(await panel.locator('main :is(img, script, b)').count(), 0);
    assert.deepEqual(await panel.locator('.markdown :is(a, strong)').allTextContents(), [
      'bold',
      'docs',
    ]);
    await assertAccessible(panel);

    await button('test/cart.test.js:5').click();
    await bench.page.locator('.statusbar-item', { hasText: 'Ln 5,' }).waitFor();
  });

  it('takes the answers to its cards from the keyboard', async () => {
    const { keyboard } = bench.page;
    const card = (text) => bench.cardIsReady(text);
    await start(TASK, [
      touch('allowed'),
      touch('denied\u202e'),
      call('ask_user', { question: 'Round the total?', options: ['Yes', 'No'] }),
      blocked,
    ]);

    await card("writeFileSync('allowed'");
    await hasFocus(panel.getByTestId('composer'));
    await assertAccessible(panel);
    await keyboard.press('ArrowUp');
    await keyboard.press('1');

    await card('denied‹U+202E›');
    await hasFocus(panel.getByTestId('composer'));
    for (let stop = 0; stop < 2; stop++) await keyboard.press('Shift+Tab');
    await hasFocus(button('Deny'));
    await keyboard.press('Enter');

    await card('Round the total?');
    await hasFocus(panel.getByTestId('composer'));
    assert.equal(await panel.getByRole('textbox').count(), 1, 'there is one field to type in');
    await keyboard.type('2 places');
    await keyboard.press('Enter');

    await verdictIs('not verified');
    assert.deepEqual(
      [existsSync(join(folder, 'allowed')), existsSync(join(folder, 'denied\u202e'))],
      [true, false],
    );
    assert.match(model.requests.at(-1).news, /2 places/);
  });

  it('takes no key and no click that arrives together with a card', async () => {
    await panel.locator('body').evaluate((body) => {
      const observer = new MutationObserver(() => {
        const card = body.querySelector('.card');
        if (!card) return;
        observer.disconnect();
        card.dispatchEvent(new KeyboardEvent('keydown', { key: '1', bubbles: true }));
        card.querySelector<HTMLElement>('.buttons button').click();
      });
      observer.observe(body, { childList: true, subtree: true });
    });
    await start(TASK, [touch('unseen'), blocked]);

    await bench.card('unseen').getByRole('button', { name: 'Deny' }).click();

    await verdictIs('not verified');
    assert.ok(!existsSync(join(folder, 'unseen')));
  });

  it('announces a card while it is hidden, without taking the focus', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await start(TASK, [() => held, blocked]);
    await bench.command('View: Show Explorer');
    await bench.openFile(SOURCE_PATH);

    release([read('package.json'), edit('package.json', '1.0.0', '1.0.1')]);

    await bench.notification('waiting for you').waitFor();
    assert.equal(await bench.editor.locator('.monaco-editor.focused').count(), 1);
    await bench.notification('waiting for you').getByRole('link', { name: 'Show' }).click();
    await bench.notification('waiting for you').waitFor({ state: 'detached' });
    await hasFocus(panel.getByTestId('card'));
    await bench.cardIsReady('package.json');
    assert.match(
      await panel.locator('.card .patch-line.added').textContent(),
      /"version": "1.0.1"/,
    );
    await bench.page.keyboard.press('2');
    await verdictIs('not verified');
    assert.equal(git(folder, 'status', '--porcelain'), '');
  });

  it('goes on from a stop in one click, and is accessible in every theme', async () => {
    await start(TASK, [
      blocked,
      [read(SOURCE_PATH), fix, edit(SOURCE_PATH, '{ total }', '{ total, version: 2 }')],
      done,
    ]);
    await button('Resume').click();
    await verdictIs('verified');
    await button('Undo what the proof does not need').waitFor();
    for (const name of [
      /^Edit/,
      /^All 7 checks met/,
      /^A test proves the fix/,
      /^On the old source/,
    ])
      await button(name).first().click();

    for (const [theme, mark] of [
      ['light', 'light'],
      ['high-contrast', 'high-contrast'],
      ['dark', 'dark'],
    ]) {
      await bench.useTheme(theme);
      await panel.locator(`body.vscode-${mark}`).waitFor();
      await assertAccessible(panel);
    }
  });

  it('reopens a past run, down to what the model saw in a turn', async () => {
    await start('An earlier task', [blocked]);
    await verdictIs('not verified');
    await start('A later task', [blocked]);
    await verdictIs('not verified');

    await titleButton('Show past runs').click();
    await panel.locator('[data-run]').first().waitFor();
    await assertAccessible(panel);
    await panel.locator('[data-run]', { hasText: 'An earlier task' }).click();
    await button(/^Turn 1/).click();
    await button(/^Message/)
      .first()
      .click();

    assert.match(
      await panel.getByRole('group', { name: 'Message' }).textContent(),
      /An earlier task/,
    );
    await assertAccessible(panel);
    await bench.page.keyboard.press('Escape');
    await hasFocus(button(/^Turn 1/));
  });
});
