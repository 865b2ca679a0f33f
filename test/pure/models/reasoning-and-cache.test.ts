import assert from 'node:assert/strict';
import { withoutThoughts } from '../../../src/core/models';
import {
  after,
  ask,
  completed,
  delta,
  failureOf,
  finish,
  fragment,
  modelAnswering,
  refused,
} from '../../support/model-wire';

const OK = { chat: [delta({ content: 'ok' }), finish()], responses: [completed([])] };
const calling = (fields) => [
  delta(fields),
  fragment({ index: 0 }, 'read_file', '{}'),
  finish('tool_calls'),
];
const OPENROUTER = 'https://openrouter.ai/api/v1';

async function bodySent(settings, request = {}) {
  const { model, requests } = modelAnswering([OK[settings.api ?? 'chat']], settings);
  await ask(model, request);
  return requests[0].body;
}

describe('a reasoning level', () => {
  it('is sent if the user gives one, and only then', async () => {
    for (const reasoning of ['high', 'none', undefined]) {
      assert.equal((await bodySent({ reasoning })).reasoning_effort, reasoning);
      assert.equal((await bodySent({ api: 'responses', reasoning })).reasoning?.effort, reasoning);
    }
  });

  for (const [api, complaint] of [
    ['chat', "Unsupported value: 'reasoning_effort' does not support 'max' with this model."],
    ['chat', 'Reasoning effort is not supported by this model'],
    ['responses', "Unsupported parameter: 'reasoning.effort' is not supported with this model."],
    ['anthropic', "This model does not support effort level 'max'. Supported levels: low, high."],
  ]) {
    it(`is named, and not dropped, when ${api} says "${complaint}"`, async () => {
      const { model } = modelAnswering([refused(complaint)], { api, reasoning: 'max' });

      await assert.rejects(ask(model), {
        kind: 'bad-request',
        message: /reasoning level is "max"/,
      });
    });
  }
});

describe('earlier reasoning', () => {
  it('goes back in the field "reasoning" until that is refused', async () => {
    const refusal = refused("'messages.2': property 'reasoning' is unsupported");
    const { model, requests } = modelAnswering([calling({ reasoning: 'Hm.' }), refusal, OK.chat]);
    const request = after(await ask(model));

    assert.equal((await failureOf(ask(model, request))).kind, 'adjusted');
    await ask(model, request);

    assert.deepEqual(
      requests.slice(1).map(({ body }) => body.messages[2].reasoning),
      ['Hm.', undefined],
    );
  });

  it('is bound to its history for Claude behind a gateway, and for no other model', async () => {
    for (const [name, isKept] of [
      ['anthropic/claude-opus-5', false],
      ['google/gemini-3-pro', true],
    ]) {
      const signed = calling({ reasoning_details: [{ type: 'reasoning.text', signature: 's' }] });
      const { model, requests } = modelAnswering([signed], { model: name });

      await ask(model, { ...after(await ask(model)), instructions: 'Be long.' });

      assert.equal('reasoning_details' in requests[1].body.messages[2], isKept);
    }
  });

  for (const [text, said] of [
    ['<think>\nHm.\n</think>\n\n', ''],
    ['<think>Hm.</think>Done.', 'Done.'],
    ['<thought>Hm, and never closed', ''],
    ['Hm.\n</think>\n\nDone.', 'Done.'],
    ['I now strip <think> and </think>.', 'I now strip <think> and </think>.'],
    ['It ends at `</think>` now.', 'It ends at `</think>` now.'],
  ]) {
    it(`is told from the text in ${JSON.stringify(text)}`, () => {
      assert.equal(withoutThoughts(text), said);
    });
  }
});

describe('the cache', () => {
  for (const api of ['chat', 'responses']) {
    it(`is asked for where OpenRouter serves Claude, and nowhere else: ${api}`, async () => {
      const asked = async (baseUrl, model) =>
        'cache_control' in (await bodySent({ api, baseUrl, model }));

      assert.equal(await asked(OPENROUTER, 'anthropic/claude-opus-5'), true);
      assert.equal(await asked(OPENROUTER, 'openai/gpt-5'), false);
      assert.equal(await asked('http://model.test/v1', 'claude-opus-5'), false);
    });

    it(`keeps its tools in a request for a text: ${api}`, async () => {
      const usual = await bodySent({ api }, { textOnly: true });
      const claude = await bodySent(
        { api, baseUrl: OPENROUTER, model: 'anthropic/claude-opus-5' },
        { textOnly: true },
      );

      assert.deepEqual([usual.tools.length, usual.tool_choice], [1, 'none']);
      assert.deepEqual([claude.tools.length, claude.tool_choice], [1, undefined]);
    });
  }

  const chatUsage = (more) => [
    ...OK.chat,
    { usage: { prompt_tokens: 100, completion_tokens: 5, ...more } },
  ];
  const details = { cached_tokens: 60, cache_write_tokens: 30 };
  for (const [what, api, events, expected] of [
    [
      'reads and writes',
      'chat',
      chatUsage({ prompt_tokens_details: details }),
      { cachedTokens: 60, cacheWriteTokens: 30 },
    ],
    ["DeepSeek's hits", 'chat', chatUsage({ prompt_cache_hit_tokens: 64 }), { cachedTokens: 64 }],
    [
      'no more than the input',
      'chat',
      chatUsage({ prompt_cache_hit_tokens: 999 }),
      { cachedTokens: 100 },
    ],
    ['nothing for null', 'chat', chatUsage({ prompt_tokens_details: null }), {}],
    ['thinking in the total', 'chat', chatUsage({ total_tokens: 400 }), { outputTokens: 300 }],
    [
      'the Responses API',
      'responses',
      [
        completed([], {
          usage: { input_tokens: 100, output_tokens: 5, input_tokens_details: details },
        }),
      ],
      { cachedTokens: 60, cacheWriteTokens: 30 },
    ],
  ]) {
    it(`shows in the usage: ${what}`, async () => {
      const { usage } = await ask(modelAnswering([events], { api }).model);

      assert.deepEqual(usage, { inputTokens: 100, outputTokens: 5, ...expected });
    });
  }
});

describe('a refusal', () => {
  const gemini = (quotaId, limit) =>
    refused(
      `You exceeded your current quota. Quota exceeded for metric: requests, limit: ${limit}`,
      429,
      {
        status: 'RESOURCE_EXHAUSTED',
        details: [{ violations: [{ quotaId }] }],
      },
    );

  for (const [what, answer, kind, contextWindow] of [
    ["Gemini's limit for the minute", gemini('RequestsPerMinutePerProject', 10), 'rate-limit'],
    ["Gemini's limit for the day", gemini('RequestsPerDayPerProject', 250), 'quota'],
    ["Gemini's limit of nothing", gemini('RequestsPerMinutePerProject', 0), 'quota'],
    [
      "Ollama's overflow",
      refused('the prompt is longer than the context length currently available'),
      'context-overflow',
    ],
    [
      "SGLang's overflow",
      refused("The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
      'context-overflow',
      8192,
    ],
    [
      "Azure's call for the Responses API",
      refused('The chatCompletion operation does not work with the specified model'),
      'adjusted',
    ],
  ]) {
    it(`is ${kind} for ${what}`, async () => {
      const error = await failureOf(ask(modelAnswering([answer]).model));

      assert.deepEqual([error.kind, error.hints.contextWindow], [kind, contextWindow]);
    });
  }
});
