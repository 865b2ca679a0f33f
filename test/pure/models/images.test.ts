import assert from 'node:assert/strict';
import { estimateTokens } from '../../../src/core/context';
import { image, PNG, PNG_URL } from '../../support/attachments';
import { ask, failureOf, modelAnswering, refused, user } from '../../support/model-wire';

const WITH_IMAGE = { ...user('Look.'), images: [image()] };

async function bodyFor(settings, items = [WITH_IMAGE]) {
  const { model, requests } = modelAnswering([refused('No.')], settings);
  await failureOf(ask(model, { items }));
  return requests[0].body;
}

describe('an image on the wire', () => {
  const imagePart = { type: 'image_url', image_url: { url: PNG_URL } };

  it('is a part of the message in Chat Completions', async () => {
    const { messages } = await bodyFor({ api: 'chat' });
    assert.deepEqual(messages[1].content, [{ type: 'text', text: 'Look.' }, imagePart]);
  });

  it('survives the joining of messages for a service that wants roles to alternate', async () => {
    const mistral = { baseUrl: 'https://api.mistral.ai/v1', apiKey: 'test-key' };
    const { messages } = await bodyFor(mistral, [WITH_IMAGE, user('And?')]);
    assert.deepEqual(messages[1].content.slice(1), [imagePart, { type: 'text', text: 'And?' }]);
  });

  it('is an input image in the Responses API', async () => {
    const { input } = await bodyFor({ api: 'responses' });
    assert.deepEqual(input[0].content, [
      { type: 'input_text', text: 'Look.' },
      { type: 'input_image', image_url: PNG_URL, detail: 'auto' },
    ]);
  });

  it('is a block before the text in the Messages API', async () => {
    const [first, second] = (await bodyFor({ api: 'anthropic' })).messages[0].content;
    const source = { type: 'base64', media_type: 'image/png', data: PNG };
    assert.deepEqual([first, second.text], [{ type: 'image', source }, 'Look.']);
  });

  it('counts by its pixels', () => {
    const tokensWith = (attachments) =>
      estimateTokens({ instructions: '', tools: [], items: [{ ...user('Look.'), attachments }] });
    const added = tokensWith([image({ width: 1500, height: 1000 })]) - tokensWith([]);
    assert.ok(added >= 2000 && added < 2050);
  });
});
