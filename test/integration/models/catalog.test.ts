import assert from 'node:assert/strict';
import { listModels, tryModel } from '../../../src/core/models';
import { failureOf } from '../../support/model-wire';
import { CALL, closeServers, OK, json, OK, refusal, startService } from './service';

const { signal } = new AbortController();
const listing = (fields) =>
  json(200, {
    data: [
      { id: 'other', context_length: 1 },
      { id: 'scripted', ...fields },
    ].reverse(),
  });

describe('what a service tells about its models', () => {
  afterEach(closeServers);

  it('lists their names in order', async () => {
    const { endpoint } = await startService([], { pages: { '/v1/models': listing({}) } });

    assert.deepEqual(await listModels(endpoint, signal), ['other', 'scripted']);
  });

  it('says why there is no list', async () => {
    for (const [page, kind] of [
      [refusal(401, 'Wrong.'), 'auth'],
      [json(200, '<html>'), 'not-found'],
    ]) {
      const { endpoint } = await startService([], { pages: { '/v1/models': page } });

      assert.equal((await failureOf(listModels(endpoint, signal))).kind, kind);
    }
  });

  it('tries a model once, and says why it failed', async () => {
    const service = await startService([refusal(503, 'Busy.')]);

    assert.equal((await failureOf(tryModel(service.model, signal))).kind, 'server');
    assert.equal(service.requests.length, 1);
  });

  it('tries a model with a tool call, and gives it the result', async () => {
    const service = await startService([CALL, OK]);

    await tryModel(service.model, signal);

    const [call, result] = service.requests[1].body.messages.slice(-2);
    assert.equal(result.tool_call_id, call.tool_calls[0].id);
  });

  it('turns down a model that calls no tool, or whose service refuses the result', async () => {
    for (const [answers, message] of [
      [[OK], /scripted answered, but did not call the tool/],
      [[CALL, refusal(400, 'Unknown role: tool')], /Unknown role: tool/],
    ]) {
      await assert.rejects(tryModel((await startService(answers)).model, signal), message);
    }
  });

  const windows = {
    OpenRouter: [{ '/v1/models': listing({ context_length: 4000 }) }, 4000],
    vLLM: [{ '/v1/models': listing({ max_model_len: 4000 }) }, 4000],
    'llama.cpp': [
      {
        '/v1/models': listing({ id: 'file.gguf', owned_by: 'llamacpp' }),
        '/props': json(200, { default_generation_settings: { n_ctx: 4000 } }),
      },
      4000,
    ],
    Ollama: [
      {
        '/v1/models': listing({ owned_by: 'library' }),
        '/api/ps': json(200, { models: [{ name: 'scripted:latest', context_length: 4000 }] }),
      },
      4000,
    ],
    'LM Studio': [
      {
        '/v1/models': listing({ owned_by: 'organization_owner' }),
        '/api/v0/models': listing({ loaded_context_length: 4000 }),
      },
      4000,
    ],
    'a server that does not tell': [
      {
        '/v1/models': listing({ context_length: -1 }),
        '/api/ps': (response) => response.destroy(),
      },
      undefined,
    ],
  };
  for (const [name, [pages, window]] of Object.entries(windows)) {
    it(`asks ${name} for the window, once the first request is answered`, async () => {
      let getsBeforeAnswer;
      const service = await startService(
        [(response) => OK(response, (getsBeforeAnswer = service.gets.length))],
        { pages },
      );

      const [found] = await Promise.all([service.model.contextWindow(), service.ask()]);

      assert.deepEqual([found, getsBeforeAnswer], [window, 0]);
    });
  }
});
