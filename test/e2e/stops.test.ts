// Runs that do not go smoothly, in one window. Each test starts where the one before it ended.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, tempRepo, writeFiles } from '../support/folders';
import {
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  TASK,
  done,
  fix,
  read,
  testFile,
} from '../support/sample-project';
import { call, raw, startScriptedModel } from '../support/scripted-model';
import { describeInEditor, openWorkbench } from './support/editor';

const OLD_FAILURE = testFile("test('was always wrong', () => assert.equal(total([1]), 2));");
const refusal = (status, message, headers = {}) =>
  raw((response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } })),
  );

describeInEditor('a run that stops', () => {
  let root, model, bench;
  const resume = () =>
    bench.panel.getByTestId('stop-report').getByRole('button', { name: 'Resume' }).click();

  before(async () => {
    root = tempRepo({
      [SOURCE_PATH]: SOURCE,
      '.vscode/settings.json': '{ "proofloop.commandTimeoutSeconds": -1 }',
    });
    model = await startScriptedModel([refusal(401, 'This key was revoked.')]);
    bench = await openWorkbench(root, {
      'proofloop.baseUrl': model.url,
      'proofloop.model': 'scripted',
      'proofloop.maxTurns': 3,
    });
  });
  after(async () => {
    await bench?.close();
    model?.close();
  });

  it('names a wrong setting, and starts nothing', async () => {
    await bench.fix(TASK);

    await bench
      .notification('proofloop.commandTimeoutSeconds cannot be used')
      .getByRole('button', { name: 'Open the setting' })
      .waitFor();
    assert.equal(model.requests.length, 0);
  });

  it('asks once how the tests are run, and says that the key is refused', async () => {
    await bench.openFile('.vscode/settings.json');
    await bench.page.keyboard.press('ControlOrMeta+a');
    await bench.page.keyboard.insertText('{}');
    await bench.save();
    await bench.fix(TASK);
    await bench
      .card('How are the tests')
      .getByRole('button', { name: 'This project has no tests' })
      .click();

    await bench.reportSays(/This key was revoked.*Check the API key/);
    await bench.button('Choose a model').waitFor();
    assert.equal(git(root, 'status', '--porcelain', 'src'), '');
  });

  it('shows a wait for the service, which can be cancelled', async () => {
    model.play([refusal(429, 'Too many requests.', { 'retry-after': '60' })]);
    await resume();
    await bench.panel
      .getByTestId('live')
      .getByText(/Trying again in 60 s.*Too many requests/)
      .waitFor();

    await bench.button('Stop').click();
    await bench.reportSays('Stopped by you');
  });

  it('takes a message while it runs, shows its notes, and stops at its budget', async () => {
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
  });

  it('goes on with a follow-up, and ends as done, untested', async () => {
    model.play([fix, done]);
    await bench.panel.getByLabel('Follow up on this run').fill('Go on.');
    await bench.page.keyboard.press('Enter');

    await bench.statusIs('Done, untested');
    assert.equal(readFileSync(join(root, SOURCE_PATH), 'utf8'), FIXED_SOURCE);
  });

  it('asks about a failure that was there before, and says that it was waived', async () => {
    writeFiles(root, { ...FAILING, 'test/old.test.js': OLD_FAILURE });
    model.play([fix, done]);
    await bench.fix(TASK);

    await bench
      .card('was always wrong')
      .getByRole('button', { name: 'Accept', exact: true })
      .click();

    await bench.statusIs('Verified, with a waiver');
    await bench.panel.locator('[data-check="tests-pass"][data-status="waived"]').waitFor();
  });

  it('names a server that cannot be reached', async () => {
    model.close();
    await bench.fix('Round the total.');

    await bench.reportSays(new URL(model.url).host);
    await bench.button('Choose a model').waitFor();
  });
});
