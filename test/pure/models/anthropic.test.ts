import assert from 'node:assert/strict';
import { ANTHROPIC_BASE_URL, keyFromEnvironment, listModels } from '../../../src/core/models';
import {
  after,
  ask,
  failureOf,
  messageEvents,
  modelAnswering,
  refused,
  result,
  TOOL,
  user,
} from '../../support/model-wire';

const thinking = (signature) => ({ type: 'thinking', thinking: 'Hm.', signature });
const text = (said) => ({ type: 'text', text: said });
const use = (input = { path: 'a.js' }, id = 'toolu_1') => ({
  type: 'tool_use',
  id,
  name: 'read_file',
  input,
});
const OK = messageEvents([text('ok')], 'end_turn');
const claude = (answers, settings = {}) =>
  modelAnswering(answers, { api: 'anthropic', ...settings });
const signaturesIn = ({ body }) =>
  body.messages.flatMap(({ content }) => content.flatMap(({ signature }) => signature ?? []));

describe("reading Anthropic's Messages API", () => {
  it('streams text, joins calls, and counts cached input as input', async () => {
    const counts = { cache_read_input_tokens: 900, cache_creation_input_tokens: 90 };
    const { model } = claude([
      messageEvents([thinking('s'), text('Look.'), use()], 'tool_use', counts),
    ]);
    const streamed = [];

    const reply = await ask(model, {}, { onText: (piece) => streamed.push(piece) });

    assert.deepEqual([streamed, reply.text, reply.cutOff], [['Look.'], 'Look.', false]);
    assert.deepEqual(reply.calls, [{ name: 'read_file', arguments: '{"path":"a.js"}' }]);
    assert.deepEqual(reply.usage, {
      inputTokens: 1000,
      outputTokens: 20,
      cachedTokens: 900,
      cacheWriteTokens: 90,
    });
  });

  it('reads a message that is not streamed', async () => {
    const body = { type: 'message', content: [text('Look.'), use()], stop_reason: 'tool_use' };

    const reply = await ask(claude([{ status: 200, body }]).model);

    assert.deepEqual([reply.text, reply.calls[0].arguments], ['Look.', '{"path":"a.js"}']);
  });

  for (const reason of ['max_tokens', 'refusal', 'model_context_window_exceeded', 'a_new_one']) {
    it(`takes a reply that ends with ${reason} as cut off`, async () => {
      assert.equal((await ask(claude([messageEvents([use()], reason)]).model)).cutOff, true);
    });
  }

  it('uses nothing of a stream that ends early, however early', async () => {
    const events = messageEvents([thinking('s'), use()]);
    for (let length = 1; length < events.length - 1; length++) {
      const { model } = claude([events.slice(0, length)]);

      assert.equal((await failureOf(ask(model))).kind, 'interrupted');
    }
  });

  for (const [answer, kind, message] of [
    [refused('invalid x-api-key', 401, { type: 'authentication_error' }), 'auth', /API key/],
    [refused('model: m', 404, { type: 'not_found_error' }), 'not-found', /model name "m"/],
    [refused('prompt is too long: 201000 tokens > 200000 maximum'), 'context-overflow', /long/],
    [refused('You have reached your specified API usage limits.'), 'quota', /usage limits/],
    [
      [OK[0], { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
      'server',
      /Overloaded/,
    ],
  ]) {
    it(`names a failure of the kind ${kind}`, async () => {
      const { model, requests } = claude([answer]);

      await assert.rejects(ask(model), { kind, message });
      assert.equal(requests.length, 1);
    });
  }
});

describe("sending to Anthropic's Messages API", () => {
  it("is the default at Anthropic's address, with or without /v1", async () => {
    for (const path of ['', '/v1', '/v1/messages']) {
      const { model, requests } = modelAnswering([OK], {
        baseUrl: `https://api.anthropic.com${path}`,
      });
      await ask(model);

      assert.equal(requests[0].url, 'https://api.anthropic.com/v1/messages');
    }
  });

  it('gives the blocks back in their order, and the results in one message', async () => {
    const hidden = { type: 'redacted_thinking', data: 'x' };
    const blocks = [thinking('a'), text('\n'), use(), hidden, text('And.'), use({})];
    const { model, requests } = claude([messageEvents(blocks), OK]);

    const { items } = after(await ask(model));
    await ask(model, { items: [...items, user('Hurry.')] });

    const [, reply, results] = requests[1].body.messages;
    assert.deepEqual(reply.content, [
      thinking('a'),
      use(undefined, 'ourid0000'),
      hidden,
      text('And.'),
      use({}, 'ourid0001'),
    ]);
    assert.deepEqual(
      results.content.map((block) => block.tool_use_id ?? block.text),
      ['ourid0000', 'ourid0001', 'Hurry.'],
    );
  });

  it('marks the instructions and the ends of the last two requests for the cache', async () => {
    const { model, requests } = claude([OK]);
    const turn = (id) => [
      { role: 'assistant', text: '', calls: [{ id, name: 'read_file', arguments: '{' }] },
      result(id),
    ];
    const items = [user('Hello'), ...turn('a'), ...turn('b')];

    await ask(model, { items: items.slice(0, 3) });
    await ask(model, { items });

    const { system, messages } = requests[1].body;
    assert.deepEqual(
      [...system, ...messages.flatMap(({ content }) => content)].map(
        (block) => 'cache_control' in block,
      ),
      [true, false, false, true, false, true],
    );
  });

  it('changes nothing that the cache depends on for a summary', async () => {
    for (const refusals of [[], [refused('adaptive thinking is not supported on this model')]]) {
      const { model, requests } = claude([...refusals, OK], { reasoning: 'high' });
      if (refusals.length > 0) await failureOf(ask(model));

      await ask(model);
      await ask(model, { textOnly: true, maxOutputTokens: 600 });

      const [turn, summary] = requests.slice(-2).map(({ body }) => body);
      assert.deepEqual({ ...summary, max_tokens: turn.max_tokens }, turn);
      assert.equal(summary.max_tokens, 600 + (summary.thinking.budget_tokens ?? 0));
    }
  });

  for (const [reasoning, type, effort] of [
    [undefined, 'adaptive', undefined],
    ['none', 'disabled', undefined],
    ['minimal', 'adaptive', 'low'],
    ['max', 'adaptive', 'max'],
  ]) {
    it(`asks for ${type} thinking at the level ${reasoning}`, async () => {
      const { model, requests } = claude([OK], { reasoning });
      await ask(model);

      const { thinking, output_config } = requests[0].body;
      assert.deepEqual([thinking.type, output_config?.effort], [type, effort]);
    });
  }

  it('learns the limits of an older model from its refusals', async () => {
    const { model, requests } = claude([
      refused('max_tokens: 64000 > 8192, which is the maximum allowed number of output tokens'),
      refused('adaptive thinking is not supported on this model'),
      refused("'m' does not support thinking."),
      OK,
    ]);

    for (let n = 0; n < 3; n++) assert.equal((await failureOf(ask(model))).kind, 'adjusted');
    await ask(model);

    assert.deepEqual(
      requests.slice(1).map(({ body }) => [body.max_tokens, body.thinking]),
      [
        [8192, { type: 'adaptive' }],
        [8192, { type: 'enabled', budget_tokens: 4096 }],
        [8192, undefined],
      ],
    );
  });

  it('lowers its limit on the output before it calls the input too long', async () => {
    const overflow = refused('input length and `max_tokens` exceed context limit: 9 + 9 > 16384');
    const { model, requests } = claude([overflow]);

    const kinds = [];
    for (let n = 0; n < 3; n++) kinds.push((await failureOf(ask(model))).kind);

    assert.deepEqual(kinds, ['adjusted', 'adjusted', 'context-overflow']);
    assert.deepEqual(
      requests.map(({ body }) => body.max_tokens),
      [64_000, 16_000, 4000],
    );
  });

  it('lists the models, and reads the window from the list', async () => {
    const body = { data: [{ id: 'm', max_input_tokens: 200_000 }] };
    const { model, endpoint, requests } = modelAnswering([{ status: 200, body }], {
      baseUrl: ANTHROPIC_BASE_URL,
    });

    assert.deepEqual(await listModels(endpoint, new AbortController().signal), ['m']);
    assert.equal(await model.contextWindow(), 200_000);
    assert.ok(requests.every(({ headers }) => headers['anthropic-version']));
  });
});

describe("Claude's thinking", () => {
  /** Three signed replies, each in answer to the conversation so far. */
  async function conversation() {
    const replies = ['a', 'b', 'c', 'd'].map((id) => messageEvents([thinking(id), use()]));
    const { model, requests } = claude(replies);
    const items = [user('Hello')];
    const takeTurn = async () => {
      const { calls, opaque } = await ask(model, { items });
      const id = `call${items.length}`;
      items.push({ role: 'assistant', text: '', calls: [{ ...calls[0], id }], opaque }, result(id));
    };
    for (let turn = 0; turn < 3; turn++) await takeTurn();
    const signaturesSent = async (request) => {
      await ask(model, { items, ...request });
      return signaturesIn(requests.at(-1));
    };
    return { items, takeTurn, signaturesSent };
  }

  it('goes back after the same history, from the journal too', async () => {
    const { items, signaturesSent } = await conversation();

    assert.deepEqual(await signaturesSent({ items: structuredClone(items) }), ['a', 'b', 'c']);
  });

  it('is left out after cleared output, and goes back again from there on', async () => {
    const { items, takeTurn, signaturesSent } = await conversation();

    items[2] = { ...items[2], text: 'Cleared.' };
    await takeTurn();

    assert.deepEqual(await signaturesSent({}), ['a', 'd']);
  });

  it('is left out after other instructions, other tools or a summary', async () => {
    const { items, signaturesSent } = await conversation();

    for (const change of [
      { instructions: 'Be long.' },
      { tools: [TOOL, { ...TOOL, name: 'other' }] },
      { items: [user('A summary.'), ...items.slice(3)] },
    ]) {
      assert.deepEqual(await signaturesSent(change), []);
    }
  });

  it('is left out once the service has refused it', async () => {
    const refusal = refused('messages.1.content.0: Invalid `signature` in `thinking` block');
    const { model, requests } = claude([messageEvents([thinking('a'), use()]), refusal, OK]);
    const request = after(await ask(model));

    assert.equal((await failureOf(ask(model, request))).kind, 'adjusted');
    await ask(model, request);

    assert.deepEqual(requests.slice(1).map(signaturesIn), [['a'], []]);
  });
});

describe("the user's Anthropic account", () => {
  const ACCOUNT = {
    ANTHROPIC_API_KEY: 'private-key',
    ANTHROPIC_AUTH_TOKEN: 'private-token',
    ANTHROPIC_BASE_URL: 'http://private.test',
    ANTHROPIC_CUSTOM_HEADERS: 'X-Team: private-team\nx-api-key: private\nauthorization: private',
  };
  const original = process.env;
  beforeEach(() => void (process.env = { ...original, ...ACCOUNT }));
  afterEach(() => void (process.env = original));

  it('is kept from every other server', async () => {
    for (const apiKey of [undefined, 'theirs']) {
      const { model, requests } = claude([OK], { apiKey });
      await ask(model);

      const { headers } = requests[0];
      assert.doesNotMatch(JSON.stringify(requests), /private/);
      assert.deepEqual(
        [headers.authorization, headers['x-api-key']],
        [apiKey && 'Bearer theirs', apiKey],
      );
    }
  });

  it("gives its key to Anthropic's origin alone", () => {
    const urls = [ANTHROPIC_BASE_URL, 'https://api.openai.com/v1', 'http://api.anthropic.com'];

    assert.deepEqual(
      urls.map((url) => keyFromEnvironment(url, ACCOUNT)),
      ['private-key', undefined, undefined],
    );
  });
});
