import assert from 'node:assert/strict';
import fc from 'fast-check';
import { blocked, read, UNCOVERED } from '../../support/sample-project';
import { TestPanel } from '../../support/panel';

describe('what the panel is sent', () => {
  it('streams only the new text, and drops it when the next activity begins', () => {
    const panel = new TestPanel();
    panel.presenter.onProgress({ type: 'text', delta: 'Let me ' });
    assert.equal(panel.page.live.text, 'Let me ');

    panel.presenter.onProgress({ type: 'text', delta: 'look.' });
    assert.equal(panel.page.live.text, 'Let me look.');
    assert.deepEqual(panel.messages.at(-1), {
      type: 'update',
      parts: {},
      entries: [],
      live: { text: 'look.', output: '' },
    });

    panel.presenter.onProgress({ type: 'activity', text: 'Running the tests' });
    assert.deepEqual(panel.page.live, { activity: 'Running the tests', text: '', output: '' });
  });

  it('sends the end of a long log, in one small message', () => {
    const panel = new TestPanel();

    for (let line = 1; line <= 100_000; line += 100)
      panel.presenter.onProgress({ type: 'output', delta: `line ${line}\n`.repeat(100) });

    assert.match(panel.page.live.output, /line 99901\n$/);
    assert.equal(panel.messages.length, 2);
    assert.ok(JSON.stringify(panel.messages[1]).length < 20_000);
  });

  it('leaves a page that followed the deltas the same as one that was reloaded', async () => {
    const text = fc
      .tuple(fc.string(), fc.constantFrom(1, 3000))
      .map(([piece, times]) => piece.repeat(times));
    const progress = fc.oneof(
      fc.record({ type: fc.constant('activity'), text: fc.string() }),
      fc.record({ type: fc.constantFrom('text', 'output'), delta: text }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(progress, fc.boolean())), async (steps) => {
        const panel = new TestPanel();
        for (const [step, pause] of steps) {
          panel.presenter.onProgress(step);
          if (pause) panel.presenter.feed.flush();
        }
        const followed = panel.page;

        await panel.reloadPage();

        assert.deepEqual(panel.page, followed);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('sends nothing while the panel is hidden, and catches up when it is shown', () => {
    const panel = new TestPanel();
    panel.presenter.feed.disconnect();

    panel.presenter.setModel('scripted');
    assert.equal(panel.page.parts.model, null);

    panel.presenter.feed.connect();
    assert.equal(panel.page.parts.model, 'scripted');
  });

  describe('of a long run', () => {
    const panel = new TestPanel();
    const turnsOnShow = () =>
      [...panel.page.entries.values()]
        .filter(({ kind }) => kind === 'turn')
        .map(({ number }) => number)
        .sort((a, b) => a - b);
    before(() => {
      const reads = Array.from({ length: 149 }, (_, index) =>
        read('long.txt', { start_line: index + 1, end_line: index + 1 }),
      );
      const long = reads.map((_, index) => `line ${index}\n`).join('');
      return panel.fix({ ...UNCOVERED, 'long.txt': long }, [...reads, blocked], {
        testCommand: null,
        maxTurns: 200,
      });
    });
    afterEach(() => panel.send({ type: 'move-window' }));

    it('holds only the last turns', () => {
      assert.ok(turnsOnShow().length <= 25);
      assert.equal(turnsOnShow().at(-1), 150);
    });

    it('reaches the first turn through a window that stays bounded', async () => {
      await panel.send({ type: 'move-window', from: 0 });

      assert.equal(turnsOnShow()[0], 1);
      assert.ok(turnsOnShow().length <= 120);
    });

    it('sends no entry twice', async () => {
      const { from } = panel.page.parts.window;

      await panel.send({ type: 'move-window', from: from - 2 });
      panel.presenter.feed.flush();

      assert.deepEqual(
        panel.messages.at(-1).entries.map(({ index }) => index),
        [from - 2, from - 1],
      );
      assert.deepEqual(Object.keys(panel.messages.at(-1).parts), ['window']);
    });

    it('gives a reloaded page all that the last one had', async () => {
      const before = panel.page;

      await panel.reloadPage();

      assert.deepEqual(panel.page, before);
    });
  });
});
