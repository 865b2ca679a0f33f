// Places where a user could get stuck, and the way on from each.
import assert from 'node:assert/strict';
import { commitAll, writeFiles } from '../support/folders';
import { Project } from '../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  read,
  shell,
  SOURCE_PATH,
  TASK,
  TEST_PATH,
  testFile,
} from '../support/sample-project';
import { call, raw, startScriptedModel } from '../support/scripted-model';
import { inspect } from './support/accessible';
import { describeInEditor } from './support/editor';
import { step, useProjectWindow } from './support/fixture';
import { editorEnvironment } from './support/install';

const hang = raw(() => {});

/** A step of the model that waits until the test gives its reply. */
function heldReply() {
  let onAsked, release;
  const asked = new Promise((resolve) => (onAsked = resolve));
  const reply = new Promise((resolve) => (release = resolve));
  const wait = () => {
    onAsked();
    return reply;
  };
  return { wait, asked, release };
}

describeInEditor('a user who could get stuck', () => {
  let root, model, bench;
  const box = () => bench.panel.getByTestId('composer');
  const look = (name) => inspect(bench, name);
  const enter = async (field, text) => {
    await field.fill(text);
    await field.press('Enter');
  };

  useProjectWindow({ files: FAILING }, (parts) => ({ root, model, bench } = parts));

  it('mends a mistyped test command, and changes it when it stops working', async () => {
    // Under this name no test is found, so the command is asked for.
    const tests = FAILING[TEST_PATH];
    writeFiles(root, { 'package.json': null, [TEST_PATH]: null, 'spec/cart.js': tests });
    commitAll(root);
    const field = bench.panel.getByLabel('The test command', { exact: true });

    await step('is told of the typo before anything starts', async () => {
      model.play([fix, done]);
      await bench.command('Agent: Show panel');
      await bench.page.locator('.part.sidebar').getByRole('button', { name: 'New task' }).click();
      await enter(bench.panel.getByLabel('Describe what should change'), TASK);
      await bench.card('How are the tests').waitFor();
      assert.ok(await box().isHidden(), 'there is one field to type in');
      await bench.page.keyboard.type('nodd --test spec/cart.js');
      await bench.page.keyboard.press('Enter');

      await bench.card('nodd is not installed').waitFor();
      assert.equal(await field.inputValue(), 'nodd --test spec/cart.js');
      assert.equal(model.requests.length, 0);
      await look('mistyped test command');
      await enter(field, 'node --test spec/cart.js');
      await bench.statusIs('Verified');
    });

    await step('changes the command when a run fails on it', async () => {
      writeFiles(root, { 'spec/cart.js': null, 'spec/shop.js': tests });
      await bench.statusIs('Stale');
      await bench.button('Verify again').click();
      await bench.button('Change the test command').waitFor();
      await look('test command that fails');
      await bench.button('Change the test command').click();
      await enter(field, 'node --test spec/shop.js');

      await bench.card('How are the tests').waitFor({ state: 'detached' });
      await bench.command('Agent: Show what you have allowed');
      await bench.button('Remove: node --test spec/shop.js').click();
      await bench.button(/^Remove: node --test/).waitFor({ state: 'detached' });
    });
  });

  it('sees what was always allowed and what was waived, and takes both back', async () => {
    const oldFailure = testFile("test('was always wrong', () => assert.equal(total([1]), 2));");
    writeFiles(root, { 'test/old.test.js': oldFailure, 'tidy.js': '' });
    model.play([shell('node tidy.js'), fix, done]);
    await bench.fix(TASK);
    await bench.cardIsReady('node tidy.js');
    await bench.button('Always allow here').click();
    await bench.cardIsReady('was always wrong');
    await bench.button(/^Accept$/).click();
    await bench.statusIs('Verified, with a waiver');

    await step('removes them from the list, by keyboard', async () => {
      await bench.command('Agent: Show what you have allowed');
      await bench.button(/^Remove: .*was always wrong/).waitFor();
      await look('what you have allowed');
      await bench.button('Remove: node tidy.js').press('Enter');
      await bench.button('Remove: node tidy.js').waitFor({ state: 'detached' });
      await bench.button(/^Remove: .*was always wrong/).press('Enter');

      await bench.statusIs('Not verified');
      await bench.panel.getByText('Nothing. What you always allow').waitFor();
      await bench.page.keyboard.press('Escape');
      await bench.reportSays('You took a waiver back.');
    });

    await step('waives again, and takes that back on its row', async () => {
      await bench.button(/^Waive: /).click();
      await bench.statusIs('Verified, with a waiver');
      await bench.button(/^Tests pass/).click();
      await bench.button(/^Take back/).waitFor();
      await look('waived finding');
      await bench.button(/^Take back/).click();

      await bench.statusIs('Not verified');
    });

    await step('is asked about the command again, and denies it from the box', async () => {
      model.play([shell('node tidy.js'), blocked]);
      await bench.button('Resume').click();
      await bench.cardIsReady('node tidy.js');
      await look('approval with the box');
      await enter(box(), 'Leave it untidy.');

      await bench.reportSays('Blocked');
      assert.match(model.requests.at(-1).news, /Denied by the user, who says: Leave it untidy/);
    });
  });

  it('reads plain words, and can go on from a stalled run that was verified again', async () => {
    const flow = bench.panel.locator('.flow');
    const plea = {
      status: 'done',
      summary: 'It is **surely** done.',
      cannot_meet: [{ check: 'no-shortcuts', reason: 'It is late.' }],
    };
    model.play([
      [call('search', { pattern: 'coupon' }), call('search', { pattern: 'a', glob: '*.py' })],
      call('ask_user', { question: 'Should `total` be **rounded**?', options: ['Use `floor`'] }),
      call('finish', plea),
    ]);
    await bench.fix(TASK);

    await step("draws the model's Markdown on a card, which the box answers", async () => {
      const card = bench.card('Should total be rounded?');
      await card.getByRole('button', { name: 'Use floor', exact: true }).waitFor();
      await look('question');
      await enter(box(), 'No.');

      await bench.reportSays('Stopped making progress');
    });

    await step('leaves the turns their room', async () => {
      const heightOf = async (part) => (await part.boundingBox()).height;

      await look('stalled');
      assert.ok((await heightOf(flow)) >= (await heightOf(bench.panel.locator('main'))) * 0.45);
    });

    await step('marks no search as failed, and names checks by their titles', async () => {
      assert.equal(await flow.locator('[data-turn="1"]').getByLabel('failed').count(), 0);
      await bench
        .button(/^Finish not accepted/)
        .first()
        .click();

      await flow.getByText('"Tests pass" is not met.').waitFor();
      assert.doesNotMatch(await flow.innerText(), /tests-pass|fix-proven|no-shortcuts|\*\*|`/);
      await look('finish not accepted');
    });

    await step('keeps Resume, and adds no line for a verification that says the same', async () => {
      for (let round = 0; round < 2; round++) {
        const verifying = bench.statusIs('Verifying');
        await bench.button('Verify with fresh test runs').click();
        await verifying;
        await bench.statusIs('Not verified');
      }

      await bench.button('Resume').waitFor();
      assert.deepEqual(await flow.locator('.divider').allInnerTexts(), ['Stopped making progress']);
    });
  });

  it('finds Stop on an error, a live run among the past ones, and no notice of an ended wait', async () => {
    model.play([read(SOURCE_PATH), shell('node -e 1'), hang]);
    await bench.fix('Wait for me.');
    await bench.card('node -e 1').waitFor();

    await step('lists the run as running', async () => {
      await bench.command('Agent: Show past runs');
      await bench.panel.locator('[data-run]', { hasText: /Wait for me.*running/ }).waitFor();
      await bench.button(/^Back$/).click();
    });

    await step("shows all of an error's Stop button above a card", async () => {
      await bench.command('Agent: Fix task');
      const error = bench.panel.getByTestId('error');
      const stop = await error.getByRole('button', { name: 'Stop' }).boundingBox();
      const frame = await error.boundingBox();

      assert.ok(stop.y + stop.height <= frame.y + frame.height);
      await look('error above a card');
      await error.getByRole('button', { name: 'Stop' }).click();
      await bench.statusIs('Stopped');
    });

    await step('takes the notification away with its card', async () => {
      const { wait, release } = heldReply();
      model.play([wait]);
      await bench.button('Resume').click();
      await bench.statusIs('Turn');
      await bench.command('View: Show Explorer');
      release(shell('node -e 2'));
      await bench.notification('waiting for you').waitFor();
      await bench.screenshot('notification of a card');

      await bench.command('Agent: Stop');

      await bench.notification('waiting for you').waitFor({ state: 'detached' });
      await bench.statusIs('Stopped');
    });
  });

  it('follows a run that a terminal is working on', async () => {
    const { wait, asked, release } = heldReply();
    const terminal = Object.assign(new Project({}, { git: false }), {
      root,
      home: editorEnvironment(bench.profile).PROOFLOOP_HOME,
    });
    const { ended } = await terminal.spawnWithModel(
      [read(SOURCE_PATH), wait],
      ['fix', 'A task from the terminal.'],
    );
    try {
      await asked;
      await bench.command('Agent: Show past runs');
      await bench.panel.locator('[data-run]', { hasText: /from the terminal.*running/ }).click();

      await bench.statusIs('Running elsewhere');
      await bench.headlineSays('Another window or a terminal');
      assert.equal(await bench.button(/^(Resume|Verify|Waive)/).count(), 0);
      await bench.panel.getByLabel('You can send once this has ended').waitFor();
      await look('running elsewhere');
    } finally {
      release(blocked);
      await ended;
    }
    await bench.reportSays('Blocked');
    await bench.button('Resume').waitFor();
  });

  it('learns in the picker that a model refuses tools', async () => {
    const server = await startScriptedModel([], { refusesTools: true });
    await bench.command('Agent: Choose model');
    await bench.pick('Ollama');
    await bench.answer('Address', server.url);
    await bench.pick('scripted');

    await bench.dialog.getByText('does not support tools').waitFor();
    await bench.answerDialog('Cancel');
    server.close();
  });
});
