import assert from 'node:assert/strict';
import { UsageError } from '../../../src/core/domain/errors';
import { createModel, OPENAI_BASE_URL, PROTOCOL_NAMES } from '../../../src/core/models';
import { ask, failureOf } from '../../support/model-wire';

/** The path that a model with these settings asks for. Nothing leaves the process. */
async function pathAskedWith(settings) {
  const paths = [];
  const fetch = async (url) => {
    paths.push(new URL(url).pathname);
    return new Response('', { status: 500 });
  };
  const model = createModel({ baseUrl: 'http://model.test/v1', model: 'm', fetch, ...settings });
  await failureOf(ask(model));
  return paths.join(' ');
}

describe('choosing a protocol', () => {
  it('takes the Responses API for OpenAI, and Chat Completions elsewhere', async () => {
    assert.equal(await pathAskedWith({ baseUrl: OPENAI_BASE_URL }), '/v1/responses');
    assert.equal(await pathAskedWith({}), '/v1/chat/completions');
  });

  it('takes the one that the user names', async () => {
    assert.equal(await pathAskedWith({ api: 'responses' }), '/v1/responses');
    assert.equal(
      await pathAskedWith({ baseUrl: OPENAI_BASE_URL, api: 'chat' }),
      '/v1/chat/completions',
    );
  });

  it('refuses an unknown name, and lists the known ones', () => {
    assert.throws(
      () => createModel({ baseUrl: 'http://model.test/v1', model: 'm', api: 'telex' }),
      (error) =>
        error instanceof UsageError && PROTOCOL_NAMES.every((name) => error.message.includes(name)),
    );
  });
});
