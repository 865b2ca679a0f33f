import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startScriptedModel } from '../support/scripted-model';
import { inspect } from './support/accessible';
import { describeInEditor, openWorkbench } from './support/editor';
import { step } from './support/fixture';

// In a window of its own, in which nothing has yet asked for a walkthrough.
describeInEditor('a new profile', () => {
  let bench;

  before(async () => {
    bench = await openWorkbench(undefined, {});
  });
  after(() => bench?.close());

  it('finds the walkthrough, which stays at the step that is clicked at once', async () => {
    await bench.command('Agent: Get started');

    await bench.editor.getByRole('button', { name: 'Try the example' }).waitFor();
    await bench.editor.getByText('Fix a bug of your own').click();
    const opened = bench.editor.locator('.getting-started-step.expanded');
    await opened.getByRole('button', { name: 'Fix task' }).waitFor();
    // That nothing more happens can only be seen by waiting.
    await sleep(2500);
    assert.match(await opened.innerText(), /Fix a bug of your own/);
    assert.equal(await bench.editor.locator('.getting-started-step').count(), 4);
  });
});

describeInEditor('a new user with no folder and no model', () => {
  const SETTINGS = {
    'security.workspace.trust.enabled': true,
    'security.workspace.trust.startupPrompt': 'never',
  };
  let bench;
  const offer = () => bench.panel.getByTestId('example');

  before(async () => {
    bench = await openWorkbench(undefined, SETTINGS);
  });
  afterEach(function () {
    return bench.tidyAfter(this.currentTest);
  });
  after(() => bench?.close());

  it('gets from an empty window to a verified example', async () => {
    await step('is told to open a folder, and offered the example', async () => {
      await bench.command('Agent: Fix task');

      await bench
        .notification('No folder is open')
        .getByRole('button', { name: 'Try the example' })
        .click();

      await offer().getByText('A scripted model plays').waitFor();
      await inspect(bench, 'example');
    });

    await step('is told which model it will use', async () => {
      await bench.useSettings({ ...SETTINGS, 'proofloop.model': 'my-own-model' });
      await offer().getByText('It will use your model, my-own-model').waitFor();

      await bench.useSettings(SETTINGS);
      await offer().getByText('A scripted model plays').waitFor();
    });

    await step('runs nothing until the folder is trusted', async () => {
      await bench.button('Fix the bug').click();

      await bench.error('needs a trusted workspace');
      await bench.button('Manage trust').click();
      await bench.page
        .getByRole('button', { name: /^Trust\b/ })
        .first()
        .click();
      await bench.page.getByText('You trust this folder').waitFor();
    });

    await step(
      'sees the example fixed and verified, by a model that is labelled as scripted',
      async () => {
        await bench.openFile('src/pick.js');
        await bench.button('Fix the bug').click();

        await bench.statusIs('Verified');
        await bench.lens('Needed by').first().waitFor();
        assert.match(await bench.panel.locator('body').innerText(), /scripted/i);
      },
    );
  });

  it('learns in the picker that a local server is not running', async () => {
    const server = await startScriptedModel([]);
    server.close();
    await bench.command('Agent: Choose model');
    await bench.pick('Ollama');
    await bench.answer('Address', server.url);

    await bench.dialog.getByText(new URL(server.url).host).waitFor();
    await bench.dialog.getByRole('button', { name: 'Cancel' }).click();
  });
});
