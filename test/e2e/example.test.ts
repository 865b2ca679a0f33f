import assert from 'node:assert/strict';
import { startScriptedModel } from '../support/scripted-model';
import { describeInEditor, openWorkbench } from './support/editor';
import { step } from './support/fixture';

// In a window of its own: the command asks for the walkthrough for some seconds, and can reopen a tab that is being closed.
describeInEditor('a new profile', () => {
  let bench;

  before(async () => {
    bench = await openWorkbench(undefined, {});
  });
  after(() => bench?.close());

  it('finds the walkthrough', async () => {
    await bench.command('Agent: Get started');

    await bench.editor.getByRole('button', { name: 'Try the example' }).waitFor();
  });
});

describeInEditor('a new user with no folder and no model', () => {
  let bench;

  before(async () => {
    bench = await openWorkbench(undefined, {
      'security.workspace.trust.enabled': true,
      'security.workspace.trust.startupPrompt': 'never',
    });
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

      await bench.notification('In this example').waitFor();
    });

    await step('runs nothing until the folder is trusted', async () => {
      await bench
        .notification('In this example')
        .getByRole('button', { name: 'Fix the bug' })
        .click();

      await bench
        .notification('needs a trusted workspace')
        .getByRole('button', { name: 'Manage trust' })
        .click();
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
        await bench.command('Agent: Fix task');
        await bench.answer('Fix task');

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
