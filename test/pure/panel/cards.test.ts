import assert from 'node:assert/strict';
import { TestPanel } from '../../support/panel';

const prompt = (more = {}) => ({
  kind: 'approval',
  title: 'Run it?',
  detail: '',
  choices: [
    { id: 'allow', label: 'Allow' },
    { id: 'deny', label: 'Deny' },
  ],
  ...more,
});
const { signal } = new AbortController();

describe('panel cards', () => {
  let panel;
  const ask = (asked, until = signal) => panel.presenter.cards.ask(asked, until);
  const answer = (given, card = panel.page.parts.card.id) =>
    panel.send({ type: 'answer', card, answer: given });
  beforeEach(() => (panel = new TestPanel()));

  it('shows one card at a time, and does not pass a repeated answer on to the next', async () => {
    const [first, second] = [ask(prompt({ title: 'first' })), ask(prompt({ title: 'second' }))];
    const { id, title } = panel.page.parts.card;

    await answer({ choice: 'allow' }, id);
    await answer({ choice: 'allow' }, id);

    assert.deepEqual(
      [title, await first, panel.page.parts.card.title],
      ['first', { choice: 'allow' }, 'second'],
    );
    await answer({ choice: 'deny' });
    assert.deepEqual(await second, { choice: 'deny' });
  });

  it('takes only an answer that the card offered', async () => {
    const asked = ask(prompt());

    for (const given of [{ choice: 'always' }, { text: 'allow' }, { choice: 'deny' }])
      await answer(given);

    assert.deepEqual(await asked, { choice: 'deny' });
  });

  it('keeps Deny on the second key when a command can be allowed for good', () => {
    void ask(prompt({ choices: ['allow', 'always', 'deny'].map((id) => ({ id, label: id })) }));

    assert.deepEqual(
      panel.page.parts.card.choices.map(({ id }) => id),
      ['allow', 'deny', 'always'],
    );
  });

  it('takes a typed answer where the prompt has a hint, unless it is blank', async () => {
    const asked = ask(prompt({ textHint: 'A command' }));

    for (const text of ['  ', 'make test']) await answer({ text });

    assert.deepEqual(await asked, { text: 'make test' });
  });

  for (const kind of ['approval', 'waiver', 'confidence', 'change-kind']) {
    it(`takes a message from the box as the typed answer to a card of the kind ${kind}`, async () => {
      const asked = ask(prompt({ kind, textHint: 'Say what to do instead' }));

      await panel.request({ kind: 'say', text: 'Leave it alone.' });

      assert.deepEqual(await asked, { text: 'Leave it alone.' });
    });
  }

  it('takes a message from the box as the answer to a question, and never as a test command', async () => {
    const resumed = [];
    panel = new TestPanel({ resume: async (text) => resumed.push(text) > 0 });
    const question = ask(prompt({ kind: 'question', textHint: 'Your answer' }));
    void ask(prompt({ kind: 'test-command', textHint: 'The test command' }));

    for (const text of ['2 places', 'rm -r build']) await panel.request({ kind: 'say', text });

    assert.deepEqual(
      [await question, panel.page.parts.card.kind, resumed],
      [{ text: '2 places' }, 'test-command', ['rm -r build']],
    );
  });

  it('withdraws the card when the run is cancelled', async () => {
    const cancel = new AbortController();
    const asked = ask(prompt(), cancel.signal);

    cancel.abort(new Error('cancelled'));

    await assert.rejects(asked, /cancelled/);
    await assert.rejects(ask(prompt(), cancel.signal), /cancelled/);
    assert.equal(panel.page.parts.card, null);
  });

  it('shows a waiting card again on a page that was reloaded', async () => {
    void ask(prompt({ command: 'rm -r build' }));
    const before = panel.page.parts.card;

    await panel.reloadPage();

    assert.deepEqual(panel.page.parts.card, before);
    assert.equal(before.command, 'rm -r build');
  });

  it('marks a diff that does not fit as cut, and opens the whole of it', async () => {
    const [short, long] = [
      '@@ -1 +1 @@\n-a\n+b\n',
      `@@ -0,0 +1,5000 @@\n${'+line\n'.repeat(5000)}`,
    ];
    void ask(
      prompt({
        patches: [
          { path: 'a', patch: short },
          { path: 'b', patch: long },
        ],
      }),
    );
    const { id, patches } = panel.page.parts.card;

    await panel.send({ type: 'open-text', source: { of: 'card', id } });

    assert.deepEqual(
      patches.items.map(({ cut }) => cut),
      [false, true],
    );
    assert.equal(patches.items[0].patch, short);
    assert.ok(panel.texts[0].text.includes(long));
  });
});

describe('a task from the panel', () => {
  it('has its scope parted at commas, except inside braces', async () => {
    let scope;
    const panel = new TestPanel({ start: async (task) => Boolean((scope = task.scope)) });

    await panel.request({
      kind: 'start',
      goal: 'Fix it',
      scope: ' src/*.{js,ts}, ,lib',
      noProof: false,
    });

    assert.deepEqual(scope, ['src/*.{js,ts}', 'lib']);
  });

  it('has the kind that was chosen, and can be verified again as another', async () => {
    const kinds = [];
    const note = async ({ kind }) => Boolean(kinds.push(kind));
    const panel = new TestPanel({ start: note, verify: note });

    await panel.request({
      kind: 'start',
      goal: 'Go',
      changeKind: 'docs',
      scope: '',
      noProof: false,
    });
    await panel.send({ type: 'set-kind', kind: 'refactor' });

    assert.deepEqual(kinds, ['docs', 'refactor']);
  });
});

describe('panel errors', () => {
  it('runs the chosen button once, and closes the error', async () => {
    const panel = new TestPanel();
    const ran = [];
    panel.presenter.addError(
      'Wrong key.',
      ['Enter a key', 'Show log'].map((label) => ({ label, run: () => ran.push(label) })),
    );
    const [{ id, buttons }] = panel.page.parts.errors;

    await panel.send({ type: 'close-error', error: id, button: 0 });
    await panel.send({ type: 'close-error', error: id, button: 0 });

    assert.deepEqual(
      [buttons, ran, panel.page.parts.errors],
      [['Enter a key', 'Show log'], ['Enter a key'], []],
    );
  });

  it('says why a task could not start, and lets the box keep its text', async () => {
    const panel = new TestPanel({ start: () => Promise.reject(new Error('Open a folder first.')) });

    const taken = await panel.request({ kind: 'start', goal: 'Fix it', scope: '', noProof: false });

    assert.deepEqual([taken, panel.page.parts.errors[0].message], [false, 'Open a folder first.']);
  });

  it('drops an error about work that has since ended', () => {
    const panel = new TestPanel();
    panel.presenter.setOperation('run');
    panel.presenter.addError('Still working.', []);

    panel.presenter.setOperation(null);

    assert.deepEqual(panel.page.parts.errors, []);
  });

  it('carries out no message that the protocol lacks', async () => {
    let started = false;
    const panel = new TestPanel({ start: () => (started = true) });

    await panel.send({ type: 'do', action: 'start' });

    assert.deepEqual([started, panel.page.parts.errors.length], [false, 1]);
  });
});
