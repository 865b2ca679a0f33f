import assert from 'node:assert/strict';
import { image, imagesIn, PNG_URL } from '../../support/attachments';
import { TestPanel } from '../../support/panel';
import { blocked, shell, UNCOVERED } from '../../support/sample-project';

const START = { kind: 'start', goal: 'Fix it.', scope: '', noProof: false };
const TRACE = { kind: 'paste', text: '\u001b[31mA trace\u001b[0m\r\nof two lines' };

describe('attachments in the panel', () => {
  it('stay in the box until a run has begun', async () => {
    let begins = false;
    const panel = new TestPanel({ start: async () => begins });
    await panel.request({ kind: 'attach', source: TRACE });

    await panel.request(START);
    const [{ id, label, size }] = panel.page.parts.tray;
    assert.deepEqual([label, size], ['Pasted failure 1', '2 lines']);
    assert.deepEqual(await panel.request({ kind: 'attachment', id }), {
      text: 'A trace\nof two lines',
    });

    begins = true;
    await panel.request(START);
    assert.deepEqual(panel.page.parts.tray, []);
  });

  it('follow the answer to a card, and open from the conversation', async () => {
    const panel = new TestPanel({
      storeAttachments: (items) =>
        panel.presenter.session.attach(items.map((item) => item.attachment)),
    });
    const script = [shell('node -e "1"'), blocked];
    const { model, ended } = await panel.startFix(UNCOVERED, script, {
      testCommand: null,
      sandbox: 'off',
    });
    await panel.until(({ parts }) => parts.card);

    await panel.request({ kind: 'attach', source: image() });
    await panel.request({ kind: 'say', text: 'No, look at this.' });
    await ended;

    assert.match(model.requests[1].news, /No, look at this\.[^]*Screenshot 1/);
    assert.deepEqual(imagesIn(model.requests[1]), [PNG_URL]);
    assert.deepEqual(panel.page.parts.tray, []);
    const [{ id }] = [...panel.page.entries.values()].flatMap((entry) => entry.attachments ?? []);
    assert.deepEqual(await panel.request({ kind: 'attachment', id }), { url: PNG_URL });
  });
});
