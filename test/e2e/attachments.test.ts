// Mentions, pastes and screenshots in the panel's box.
import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { imagesIn } from '../support/attachments';
import { writeFiles } from '../support/folders';
import { blocked, FAILING, SOURCE_PATH } from '../support/sample-project';
import { raw } from '../support/scripted-model';
import { assertAccessible } from './support/accessible';
import { describeInEditor } from './support/editor';
import { step, useProjectWindow } from './support/fixture';
import { eventually, THEMES } from './support/workbench';

const FILES = {
  ...FAILING,
  'prices.json': '{ "tea": 3 "milk": 1 }\n',
  'deploy.key': 'never-to-be-sent\n',
  'logo.bin': '\0\u0001\u0002',
};
const FAILURE = [
  '✖ applies the discount',
  '  AssertionError: 10 !== 6',
  '      at TestContext.<anonymous> (test/cart.test.js:5:42)',
].join('\n');

describeInEditor('attachments', () => {
  let bench, panel, model, root, keyboard, box;
  const option = (name) => panel.getByRole('option', { name });
  const unsent = () => panel.locator('.composer .attachments li');
  const unsentRow = (label) => unsent().filter({ hasText: label });
  const refusalSays = (text) => panel.getByRole('alert').filter({ hasText: text }).waitFor();
  const boxHolds = (text) => eventually(async () => assert.equal(await box.inputValue(), text));
  const requestAt = (index) => eventually(() => model.requests[index] ?? assert.fail('No request'));

  async function newTask() {
    await bench.command('Agent: Show panel');
    await panel.locator('main').waitFor();
    await bench.page.locator('.part.sidebar').getByRole('button', { name: 'New task' }).click();
    await panel.getByTestId('welcome').waitFor();
    await panel.locator('textarea:focus').waitFor();
  }

  /** Enter takes the first row, which has to be that one. */
  async function mention(typed, name) {
    await keyboard.type(`@${typed}`);
    await option(name).and(panel.locator('[aria-busy=false] > [aria-selected=true]')).waitFor();
    await keyboard.press('Enter');
  }

  async function pasteText(text) {
    await bench.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await keyboard.press('ControlOrMeta+v');
  }

  /** Of the window itself, at twice the size that a model is sent. */
  async function pasteScreenshot() {
    const png = (await bench.page.screenshot()).toString('base64');
    await bench.page.evaluate(async (png) => {
      const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
      const canvas = new OffscreenCanvas(4000, 2500);
      canvas
        .getContext('2d')
        .drawImage(await createImageBitmap(new Blob([bytes])), 0, 0, 4000, 2500);
      await navigator.clipboard.write([
        new ClipboardItem({ 'image/png': await canvas.convertToBlob() }),
      ]);
    }, png);
    await keyboard.press('ControlOrMeta+v');
  }

  async function look(name) {
    assert.ok((await panel.locator('body').boundingBox()).width <= 300);
    await assertAccessible(panel);
    await bench.screenshot(`attachments ${name}`);
  }

  useProjectWindow({ files: FILES }, (parts) => {
    ({ root, model, bench } = parts);
    ({ panel } = bench);
    ({ keyboard } = bench.page);
    box = panel.getByTestId('composer');
  });
  beforeEach(async () => {
    await newTask();
    await box.fill('');
    for (let left = await unsent().count(); left > 0; left--) {
      await unsent()
        .last()
        .getByRole('button', { name: /^Remove/ })
        .click();
      await unsent()
        .nth(left - 1)
        .waitFor({ state: 'detached' });
    }
  });

  it('takes the problems, the selection, a symbol and a file by keyboard', async () => {
    await bench.openFile('prices.json');
    await bench.editor.locator('.squiggly-error').waitFor();
    await bench.openFile(SOURCE_PATH);
    await bench.goToLine(3);
    await keyboard.press('Shift+End');
    await newTask();

    await step('what is in view comes first', async () => {
      await keyboard.type('Mend @');
      await option(/^cart\.js active file/).waitFor();
      assert.deepEqual((await panel.locator('[role=option] .name').allInnerTexts()).slice(0, 4), [
        'Selection',
        'Problems',
        'cart.js',
        'prices.json',
      ]);
      await look('list');
      await keyboard.press('ArrowDown');
      await keyboard.press('Tab');
      await unsentRow('1 problem').waitFor();
    });
    await mention('sel', /^Selection/);
    await step('a symbol', async () => {
      // The language server says nowhere that it is ready, but the outline waits for it.
      await bench.page.locator('.breadcrumbs-control', { hasText: 'total' }).waitFor();
      await mention('tota', 'total src/cart.js:1');
      await unsentRow('total in src/cart.js:1-4').waitFor();
    });
    await step('Enter before the list has caught up', async () => {
      await keyboard.type('@cart.t\n');
      await boxHolds('Mend @problems @src/cart.js:3 @total @test/cart.test.js ');
      await unsentRow('test/cart.test.js').waitFor();
    });
    writeFiles(root, { 'test/cart.test.js': `${FILES['test/cart.test.js']}// Written later\n` });
    await keyboard.press('Enter');

    const { text } = await requestAt(0);
    assert.match(text, /Problems\):\n```\nprices\.json:1: error: Expected comma/);
    assert.match(text, /Selection \(src\/cart\.js:3\):\n```\n {2}return sum;\n```/);
    assert.match(
      text,
      /Symbol \(total in src\/cart\.js:1-4\):\n```\nfunction total[^`]*sum;\n}\n\n```/,
    );
    assert.match(text, /File \(test\/cart\.test\.js\)[^]*Written later/);
    await panel.locator('.bubble .attachments li').nth(3).waitFor();
    await unsent().first().waitFor({ state: 'detached' });
  });

  it('keeps a pasted failure and a screenshot over a reload, before and after they are sent', async () => {
    await pasteText('The total\nis wrong\nhere.');
    await boxHolds('The total\nis wrong\nhere.');
    await pasteText(FAILURE);
    await unsentRow('Pasted failure 1').waitFor();
    await pasteScreenshot();
    await unsentRow('2000 × 1250').waitFor();

    await bench.reload();
    await newTask();
    await unsentRow('Screenshot 1').waitFor();
    await boxHolds('The total\nis wrong\nhere.');
    await keyboard.press('Enter');
    const first = await requestAt(0);
    assert.ok(first.text.includes(FAILURE));
    assert.match(imagesIn(first)[0], /^data:image\/png;base64,iVBOR/);
    await bench.reportSays('Blocked');

    await bench.reload();
    await bench.command('Agent: Show panel');
    await bench.button(/^Screenshot 1/).press('Enter');
    await eventually(async () =>
      assert.equal(
        await panel.getByAltText('Screenshot 1').evaluate((image) => image.naturalWidth),
        2000,
      ),
    );
    await box.focus();
    await mention('prices', 'prices.json');
    await keyboard.press('Enter');
    const second = await requestAt(1);
    assert.deepEqual(imagesIn(second), imagesIn(first));
    assert.match(second.news, /File \(prices\.json\)/);
  });

  it('goes on without a screenshot that the model refuses, and says so', async () => {
    const error = { message: 'This model does not support image input.' };
    model.play([
      raw((response) => response.writeHead(400).end(JSON.stringify({ error }))),
      blocked,
    ]);
    await keyboard.type('See the picture');
    await pasteScreenshot();
    await keyboard.press('Enter');

    await panel.locator('.notice', { hasText: 'goes on without Screenshot 1' }).waitFor();
    await bench.reportSays('Blocked');
    assert.deepEqual(
      model.requests.map((request) => imagesIn(request).length),
      [1, 0],
    );
    await look('refused');
  });

  it('refuses secrets, binary files and what is too long, and loses nothing', async () => {
    await step('a secret file is not offered', async () => {
      await keyboard.type('@deploy');
      await panel.getByText('No file or symbol has that name.').waitFor();
      await keyboard.press('Escape');
      await panel.locator('.suggestions').waitFor({ state: 'detached' });
      await keyboard.type(' ');
    });
    await mention('logo', 'logo.bin');
    await refusalSays('logo.bin cannot be attached: it is not text');
    await pasteText('x'.repeat(1_000_001));
    await refusalSays('at most 1,000,000 characters');
    if (process.platform !== 'win32') {
      symlinkSync('deploy.key', join(root, 'notes.txt'));
      await mention('notes', 'notes.txt');
      await refusalSays('notes.txt leads to a secret file');
    }

    await step('the command', async () => {
      await bench.openFile('deploy.key');
      await bench.command('Agent: Attach to message');
      await bench.error('deploy.key is a secret file');
      await bench.openFile('prices.json');
      await bench.command('Agent: Attach to message');
      await unsentRow('prices.json').waitFor();
    });
    await step('a file that is gone by the time it is sent', async () => {
      rmSync(join(root, 'prices.json'));
      await box.fill('Mend it');
      await keyboard.press('Enter');
      await bench.error('prices.json cannot be attached: it no longer exists');
      await boxHolds('Mend it');
      assert.deepEqual([await unsent().count(), model.requests.length], [1, 0]);
    });
    await step('a paste goes back into the box', async () => {
      await pasteText(FAILURE);
      await bench.button(/^Pasted failure 1/).press('Enter');
      await panel.locator('.composer .verbatim').waitFor();
      await box.press('Space');
      await mention('logo', 'logo.bin');
      await refusalSays('logo.bin cannot be attached');
      await look('refusals');
      await box.fill('Mend it');
      await bench.button('Put Pasted failure 1 into the box as text').press('Enter');
      await boxHolds(`Mend it\n${FAILURE}`);
      await panel.locator('textarea:focus').waitFor();
    });
    await keyboard.press('ControlOrMeta+a');
    await keyboard.type('Mend it');
    await bench.button('Remove prices.json').press('Enter');
    await unsent().first().waitFor({ state: 'detached' });
    await box.press('Enter');
    await bench.reportSays('Blocked');
  });

  it('is legible in each theme', async () => {
    await keyboard.type('Why does this fail?');
    await pasteText(FAILURE);
    await unsentRow('Pasted failure 1').waitFor();
    await pasteScreenshot();
    await keyboard.press('Enter');
    await bench.reportSays('Blocked');
    await bench.button(/^Screenshot 1/).click();
    await box.focus();
    await mention('cart.t', 'cart.test.js');
    await pasteText(FAILURE);

    for (const theme of Object.keys(THEMES)) {
      await bench.useTheme(theme);
      await box.fill('');
      await bench.button('Attach (@)').click();
      await option(/^cart\.js/).waitFor();
      await look(theme);
    }
  });
});
