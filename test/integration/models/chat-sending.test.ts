import assert from 'node:assert/strict';
import { createModel, tryModel } from '../../../src/core/models';
import {
  after,
  ask,
  completed,
  delta,
  failureOf,
  finish,
  fragment,
  result,
  TOOL,
  user,
} from '../../support/model-wire';
import { closeServers, json, OK, refusal, startService, stream } from './service';

const SIGNATURE = { google: { thought_signature: 'signed' } };
const THOUGHTFUL = stream(
  delta({ reasoning_content: 'first ' }),
  delta({ reasoning_content: 'second' }),
  fragment({ index: 0, extra_content: SIGNATURE }, 'read_file', '{}'),
  fragment({ index: 1 }, 'read_file', '{}'),
  finish(),
);
const FOREIGN = after({
  text: '',
  calls: [
    { name: 'read_file', arguments: '{}' },
    { name: 'read_file', arguments: '{}' },
  ],
});
const STEERED = { items: [...FOREIGN.items, user('one'), user('two')] };

async function bodySent(request, settings = {}) {
  const service = await startService([OK], settings);
  await service.ask(request);
  return service.requests[0].body;
}

describe('sending Chat Completions', () => {
  afterEach(closeServers);

  it('sends the minimum', async () => {
    assert.deepEqual(await bodySent({}), {
      model: 'scripted',
      stream: true,
      stream_options: { include_usage: true },
      tools: [{ type: 'function', function: TOOL }],
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'Hello' },
      ],
    });
    assert.equal('tools' in (await bodySent({ tools: [] })), false);
  });

  it('makes a history that any service accepts out of what a model and its tools really wrote', async () => {
    const calls = [
      { id: 'ourid0000', name: 'read file?', arguments: '{"path":' },
      { id: 'ourid0001', name: '', arguments: '[]' },
    ];
    const items = [
      { role: 'assistant', text: '', calls },
      result('ourid0000', ''),
      result('ourid0001', 'cut \uD83D'),
      { role: 'assistant', text: '\n', calls: [] },
    ];

    const [, asking, ...rest] = (await bodySent({ items })).messages;

    assert.deepEqual(
      asking.tool_calls.map(({ id, function: { name, arguments: text } }) => [id, name, text]),
      [
        ['ourid0000', 'read_file_', '{}'],
        ['ourid0001', 'unnamed', '{}'],
      ],
    );
    assert.deepEqual(
      rest.map((message) => message.content),
      ['(empty)', 'cut \uFFFD'],
    );
  });

  it('names the output limit as each service wants it', async () => {
    const openAi = await bodySent(
      { maxOutputTokens: 9 },
      { baseUrl: 'https://api.openai.com/v1', api: 'chat' },
    );
    const other = await bodySent({ maxOutputTokens: 9 });

    assert.deepEqual(
      [
        openAi.max_completion_tokens,
        openAi.max_tokens,
        other.max_completion_tokens,
        other.max_tokens,
      ],
      [9, undefined, undefined, 9],
    );
  });

  it('gives reasoning and signatures back to the model that sent them, and to no other', async () => {
    const service = await startService([THOUGHTFUL, OK]);
    const history = after(await service.ask());

    await service.ask(history);
    await ask(createModel({ ...service.endpoint, model: 'spare' }), history);
    await ask(
      createModel({ ...service.endpoint, model: 'scripted', baseUrl: 'https://elsewhere.test/v1' }),
      history,
    );

    const own = service.requests[1].body.messages[2];
    assert.deepEqual(
      [own.reasoning_content, own.tool_calls.map((call) => call.extra_content)],
      ['first second', [SIGNATURE, undefined]],
    );
    for (const { text } of service.requests.slice(2)) assert.doesNotMatch(text, /reasoning|signed/);
  });

  it("joins OpenRouter's pieces of reasoning and gives them back", async () => {
    const piece = (fields) =>
      delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const sealed = { type: 'reasoning.encrypted', data: 'sealed' };
    const service = await startService([
      stream(
        piece({ text: 'a' }),
        piece({ text: 'b' }),
        piece({ signature: 's' }),
        delta({ content: 'ok', reasoning_details: [sealed] }),
        finish(),
      ),
    ]);

    await service.ask(after(await service.ask()));

    assert.deepEqual(service.requests[1].body.messages[2].reasoning_details, [
      { type: 'reasoning.text', index: 0, text: 'ab', signature: 's' },
      sealed,
    ]);
  });

  it('gives DeepSeek reasoning_content even where there was none', async () => {
    assert.equal(
      (await bodySent(FOREIGN, { baseUrl: 'https://api.deepseek.com' })).messages[2]
        .reasoning_content,
      '',
    );
  });

  for (const baseUrl of ['https://api.mistral.ai/v1', 'https://api.groq.com/openai/v1']) {
    it(`never gives reasoning_content to ${baseUrl}`, async () => {
      const service = await startService([THOUGHTFUL], { baseUrl });

      await service.ask(after(await service.ask()));

      assert.doesNotMatch(service.requests[1].text, /reasoning/);
    });
  }

  it("excuses the first of another model's calls to Gemini", async () => {
    const { messages } = await bodySent(FOREIGN, {
      baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai/',
    });

    assert.deepEqual(
      messages[2].tool_calls.map((call) => call.extra_content?.google.thought_signature),
      ['skip_thought_signature_validator', undefined],
    );
  });

  it('alternates roles for Mistral', async () => {
    const { messages } = await bodySent(STEERED, { baseUrl: 'https://api.mistral.ai/v1' });

    assert.deepEqual(
      messages.map((message) => message.role),
      ['system', 'user', 'assistant', 'tool', 'tool', 'assistant', 'user'],
    );
    assert.equal(messages.at(-1).content, 'one\n\ntwo');
  });
});

describe('learning a dialect from a refusal', () => {
  afterEach(closeServers);
  const extraField = (...loc) =>
    json(422, {
      object: 'error',
      message: {
        detail: [{ type: 'extra_forbidden', loc, msg: 'Extra inputs are not permitted' }],
      },
    });
  const assistant = ({ messages }) => messages[2];

  const lessons = {
    max_completion_tokens: [
      refusal(
        400,
        "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      ),
      (sent) => sent.max_completion_tokens === 50,
    ],
    'less output before less input': [
      refusal(
        400,
        'maximum context length is 4096 tokens (4090 in the messages, 50 in the completion)',
      ),
      (sent) => !sent.max_tokens,
    ],
    'no stream_options': [extraField('body', 'stream_options'), (sent) => !sent.stream_options],
    'no reasoning, from a 422': [
      extraField('body', 'messages', 2, 'reasoning_content'),
      (sent) => !assistant(sent).reasoning_content,
    ],
    'no reasoning, from a 400': [
      refusal(400, "property 'reasoning_content' is unsupported"),
      (sent) => !assistant(sent).reasoning_content,
    ],
    'reasoning always': [
      refusal(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.'),
      (sent) => sent.messages[5].reasoning_content === '',
    ],
    'unsigned calls': [
      json(400, [{ error: { message: 'Function call is missing a thought_signature.' } }]),
      (sent) => sent.messages[5].tool_calls[0].extra_content,
    ],
    'no user after a tool': [
      refusal(400, "Unexpected role 'user' after role 'tool'"),
      (sent) => sent.messages.at(-2).role === 'assistant',
    ],
    "a template's alternation": [
      refusal(500, 'Conversation roles must alternate user/assistant'),
      (sent) => sent.messages.at(-2).role === 'assistant',
    ],
  };
  for (const [name, [complaint, isMended]] of Object.entries(lessons)) {
    it(`learns, and does not go round in circles: ${name}`, async () => {
      const service = await startService([THOUGHTFUL, complaint]);
      const request = {
        items: [...after(await service.ask()).items, ...STEERED.items.slice(1)],
        maxOutputTokens: 50,
      };

      const kinds = [];
      for (let n = 0; n < 4; n++) kinds.push((await failureOf(service.ask(request))).kind);

      assert.deepEqual([kinds[0], kinds[3] === 'adjusted'], ['adjusted', false]);
      assert.deepEqual(
        service.requests.slice(1, 3).map(({ body }) => Boolean(isMended(body))),
        [false, true],
      );
    });
  }

  for (const status of [400, 404]) {
    it(`moves to the Responses API when a ${status} names it`, async () => {
      const service = await startService([
        refusal(status, 'This model is only supported in v1/responses.'),
        stream(completed([{ type: 'function_call', name: 'get_status', arguments: '{}' }])),
      ]);

      await tryModel(service.model, new AbortController().signal);

      assert.deepEqual(
        service.requests.map(({ path }) => path),
        ['/v1/chat/completions', '/v1/responses', '/v1/responses'],
      );
    });
  }

  for (const api of ['chat', 'responses']) {
    it(`sends the user's temperature, 0 too, until the model refuses it: ${api}`, async () => {
      const service = await startService(
        [refusal(400, "Unsupported parameter: 'temperature' is not supported with this model.")],
        { api, temperature: 0 },
      );

      const kinds = [(await failureOf(service.ask())).kind, (await failureOf(service.ask())).kind];

      assert.deepEqual(kinds, ['adjusted', 'bad-request']);
      assert.deepEqual(
        service.requests.map(({ body }) => body.temperature),
        [0, undefined],
      );
    });
  }

  it('learns nothing from the request that an error echoes', async () => {
    const service = await startService([
      json(422, { detail: [{ msg: 'Field required', input: { stream_options: {} } }] }),
    ]);

    assert.equal((await failureOf(service.ask())).kind, 'bad-request');
  });
});
