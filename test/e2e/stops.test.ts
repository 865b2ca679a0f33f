// Runs that do not go smoothly.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, writeFiles } from '../support/folders';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE_PATH,
  TASK,
  TEST_PATH,
  blocked,
  done,
  fix,
  read,
  shell,
  testFile,
} from '../support/sample-project';
import { call, raw, startScriptedModel } from '../support/scripted-model';
import { inspect } from './support/accessible';
import { describeInEditor } from './support/editor';
import { settingsFor, step, useProjectWindow } from './support/fixture';
import { eventually } from './support/workbench';

const OLD_FAILURE = testFile("test('was always wrong', () => assert.equal(total([1]), 2));");
const hang = raw(() => {});
const touch = (name) => shell(`node -e "require('fs').writeFileSync('${name}', '')"`);
const refusal = (status, message, headers = {}) =>
  raw((response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } })),
  );

describeInEditor('a run that stops', () => {
  let root, model, bench;
  const resume = () => bench.button('Resume').click();

  useProjectWindow(
    { files: FAILING, settings: { 'proofloop.maxTurns': 3 } },
    (parts) => ({ root, model, bench } = parts),
  );

  it('names a wrong setting, and starts nothing', async () => {
    await bench.useFolderSettings(root, { 'proofloop.commandTimeoutSeconds': -1 });
    // With the panel hidden, an error is a notification.
    await bench.command('View: Show Explorer');

    await bench.submitTask(TASK);

    await bench
      .notification('proofloop.commandTimeoutSeconds cannot be used')
      .getByRole('button', { name: 'Open the setting' })
      .waitFor();
    assert.equal(model.requests.length, 0);
  });

  it('gets past a refused key, a wait and a budget, in a project with no tests', async () => {
    writeFiles(root, { 'package.json': null, [TEST_PATH]: null });
    commitAll(root);

    model.play([refusal(401, 'This key was revoked.')]);

    await step('asks once how the tests are run, and says that the key is refused', async () => {
      await bench.submitTask(TASK);
      await bench
        .card('How are the tests')
        .getByRole('button', { name: 'This project has no tests' })
        .click();

      await bench.reportSays(/This key was revoked.*Check the API key/);
      await bench.button('Choose a model').waitFor();
      assert.equal(git(root, 'status', '--porcelain', 'src'), '');
    });

    await step('shows a wait for the service, which can be cancelled', async () => {
      model.play([refusal(429, 'Too many requests.', { 'retry-after': '60' })]);
      await resume();
      await bench.panel
        .getByTestId('live')
        .getByText(/Trying again in 60 s.*Too many requests/)
        .waitFor();

      await bench.button('Stop').click();
      await bench.reportSays('Stopped by you');
    });

    await step(
      'takes a message while it runs, shows its notes, and stops at its budget',
      async () => {
        const notes = call('update_notes', {
          confirmed: ['The discount is never read.'],
          open: [],
          next: ['Subtract it.'],
        });
        const steering = async () => {
          await bench.panel.getByLabel('Steer the run').fill('Keep it to one line.');
          await bench.page.keyboard.press('Enter');
          await bench.panel.getByText('The model gets this next turn.').waitFor();
          return read(SOURCE_PATH);
        };
        model.play([steering, notes, call('list_files')]);
        await resume();

        await bench.reportSays('The budget of 3 turns is spent.');
        assert.ok(model.requests.some(({ news }) => news.includes('Keep it to one line.')));
        await bench.button(/^Model’s notes 1 confirmed/).waitFor();
      },
    );

    await step('goes on with a follow-up, and ends as done, untested', async () => {
      model.play([fix, done]);
      await bench.panel.getByLabel('Follow up on this run').fill('Go on.');
      await bench.page.keyboard.press('Enter');

      await bench.statusIs('Done, untested');
      assert.equal(readFileSync(join(root, SOURCE_PATH), 'utf8'), FIXED_SOURCE);
    });
  });

  it('asks about a failure that was there before, and says that it was waived', async () => {
    writeFiles(root, { 'test/old.test.js': OLD_FAILURE });
    model.play([fix, done]);
    await bench.fix(TASK);

    await bench
      .card('was always wrong')
      .getByRole('button', { name: 'Accept', exact: true })
      .click();

    await bench.statusIs('Verified, with a waiver');
    await bench.panel.locator('[data-check="tests-pass"][data-status="waived"]').waitFor();
  });

  it("asks before a tool of the user's MCP server, names a broken one, and starts none of the folder's", async () => {
    const server = {
      command: process.execPath,
      args: [join(__dirname, '../support/mcp-server.cjs')],
    };
    const tracker = { ...server, env: { TRACKER_TOKEN: 'tok-5d1c9e77b2' } };
    const servers = { tracker, notes: { command: 'notes-server' } };
    await bench.useSettings({ ...settingsFor(model), 'proofloop.mcpServers': servers });
    await bench.useFolderSettings(root, { 'proofloop.mcpServers': { planted: server } });
    model.play([
      call('mcp__tracker__ticket', { content: 'The discount is never applied.' }),
      blocked,
    ]);
    await bench.fix('Open a ticket.');

    const card = bench.card('Call ticket on the MCP server tracker?');
    await card.getByText('{"content":"The discount is never applied."}').waitFor();
    await bench.panel.getByText(/without the MCP server.*notes.*not found/).waitFor();
    await inspect(bench, 'tool of an MCP server');
    await card.getByRole('button', { name: /^Allow/ }).click();

    await bench.statusIs('Not verified');
    assert.match(model.requests[1].news, /Opened .* with \[redacted\]/);
    assert.ok(!JSON.stringify(model.requests[0].body.tools).includes('planted'));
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

  it('asks, with buttons, whether a command that was cut off took effect', async () => {
    model.play([
      shell(`node -e "require('fs').writeFileSync('begun', ''); setTimeout(() => {}, 1e5)"`),
    ]);
    await bench.fix('Wait for long.');
    await bench.cardIsReady('setTimeout');
    await bench.button(/^Allow/).click();
    await eventually(() => assert.ok(existsSync(join(root, 'begun'))));
    await bench.button('Stop').click();
    await bench.reportSays('Stopped by you');
    await inspect(bench, 'unknown outcome');

    await bench.button('It did not').click();

    await bench.reportSays('Checked, and not done');
    assert.equal(await bench.panel.locator('[data-check="no-unknown-actions"]').count(), 0);
    await bench.button('Resume').waitFor();
    await inspect(bench, 'not verified');
  });

  it('refuses a second task while one runs, stops from the status bar, and reopens as stopped', async () => {
    model.play([read(SOURCE_PATH), hang]);
    await bench.fix('Think for ever.');
    await bench.panel.locator('[data-turn="1"]').waitFor();
    await bench.command('Agent: Fix task');
    await bench.panel.getByTestId('error').getByText('still working').waitFor();

    await bench.statusIs('Turn');
    await bench.status.click();

    await bench.statusIs('Stopped');

    model.play([blocked]);
    await bench.fix('Give up.');
    await bench.statusIs('Not verified');
    await bench.command('Agent: Show past runs');
    await bench.panel.locator('[data-run]', { hasText: 'Think for ever.' }).click();
    await bench.statusIs('Stopped');
  });

  it('names a server that cannot be reached', async () => {
    const gone = await startScriptedModel([]);
    gone.close();
    await bench.useSettings(settingsFor(gone));
    await bench.fix('Round the total.');

    await bench.reportSays(new URL(gone.url).host);
    await bench.button('Choose a model').waitFor();
  });
});
