import assert from 'node:assert/strict';
import { delta, failureOf, finish, sse, usage, user } from '../../support/model-wire';
import { body, closeServers, json, refusal, replyTo, startService, stream } from './service';

const errorFrom = (answer, settings = {}) => failureOf(replyTo(answer, settings));

describe('classifying a refusal', () => {
  afterEach(closeServers);

  const cases = [
    ['a wrong key', refusal(401, 'Wrong.'), 'auth', /Check the API key/],
    [
      "Gemini's wrong key, a 400 in an array",
      json(400, [{ error: { code: 400, message: 'API key not valid.' } }]),
      'auth',
      /API key not valid/,
    ],
    [
      'a spent quota, by type',
      refusal(429, 'Spent.', { type: 'insufficient_quota' }),
      'quota',
      /quota/,
    ],
    [
      'a spent quota, by code',
      refusal(429, 'Spent.', { code: 'project_spend_limit_exceeded' }),
      'quota',
      /quota/,
    ],
    [
      'spent credit, by code',
      refusal(429, 'Spent.', { code: 'credit_balance_exhausted' }),
      'quota',
      /quota/,
    ],
    [
      'a spent quota, by its words',
      refusal(429, 'You exceeded your current quota, please check your plan.'),
      'quota',
      /quota/,
    ],
    [
      "Gemini's quota for the minute",
      json(429, [
        { error: { message: 'You exceeded your current quota.', status: 'RESOURCE_EXHAUSTED' } },
      ]),
      'rate-limit',
      /rate/,
    ],
    ['no credit', refusal(402, 'Pay.'), 'quota', /credit/],
    [
      'a model that the key may not use',
      refusal(403, 'No access.', { code: 'model_not_found' }),
      'not-found',
      /model name/,
    ],
    [
      'a redirect',
      json(308, '', { location: 'https://elsewhere.test/v1?token=x' }),
      'not-found',
      /redirects to https:\/\/elsewhere.test\/v1\./,
    ],
    [
      "Mistral's flat object",
      json(400, { object: 'error', message: 'Bad tool.' }),
      'bad-request',
      /Bad tool/,
    ],
    ['a detail', json(422, { detail: 'Bad field' }), 'bad-request', /Bad field/],
    ['a body of no known shape', json(400, { problem: 'Unheard of' }), 'bad-request', /Unheard of/],
    [
      'a body of no known shape but for its code',
      json(400, { code: 'E1', reason: 'The prompt is too long' }),
      'context-overflow',
      /too long/,
    ],
    [
      'llama.cpp without templates',
      refusal(500, 'tools param requires --jinja flag'),
      'bad-request',
      /--jinja/,
    ],
    [
      'a call that the service could not parse',
      refusal(400, 'Failed to call a function.', { code: 'tool_use_failed' }),
      'interrupted',
      /Failed to call/,
    ],
    [
      "a gateway's page",
      json(502, '<html><title>Bad gateway</title><body>…</body></html>'),
      'server',
      /\(HTTP 502\)\. Bad gateway\.$/,
    ],
    [
      'an error as a plain 200',
      json(200, { error: { message: 'No credit.', code: 402 } }),
      'quota',
      /No credit/,
    ],
    ['a 200 that is no reply', json(200, { detail: 'Warming up' }), 'server', /Warming up/],
    ['a web page as a 200', json(200, '<!doctype html><p>Sign in'), 'not-found', /base URL/],
    [
      'an error inside the stream',
      stream(delta({ content: 'Hal' }), { error: { message: 'Upstream died.', code: 502 } }),
      'server',
      /Upstream died/,
    ],
    ['an error as the finish reason', stream(finish('error')), 'server', /"error"/],
    [
      'an error field of the stream',
      body('error: {"code":500,"message":"Slot died."}\n\n'),
      'server',
      /Slot died/,
    ],
    [
      'an error event with bare text',
      body(`${sse(finish())}event: error\ndata: {"message":"Overloaded."}\n\n`),
      'server',
      /Overloaded/,
    ],
  ];
  for (const [name, answer, kind, message] of cases) {
    it(`names ${name}, after one request`, async () => {
      const service = await startService([answer]);

      const error = await failureOf(service.ask());

      assert.deepEqual([error.kind, service.requests.length], [kind, 1]);
      assert.match(error.message, message);
    });
  }

  it('shows neither the key nor control characters, and stays short', async () => {
    const { message } = await errorFrom(
      refusal(401, `\u001b[31mBad key sk-0123456789 ${'x'.repeat(1e6)}`),
      { apiKey: 'sk-0123456789' },
    );

    assert.ok(
      message.includes('Bad key [key]') && !message.includes('\u001b') && message.length < 900,
      message,
    );
  });

  it('reads how long to wait from each place that services put it', async () => {
    const wait = async (headers, error = {}) =>
      (await errorFrom(json(429, { error }, headers))).hints.retryAfterMs;

    assert.equal(await wait({ 'retry-after-ms': '15', 'retry-after': '9' }), 15);
    assert.equal(await wait({ 'retry-after': '1.5' }), 1500);
    assert.equal(await wait({ 'retry-after': new Date(0).toUTCString() }), 0);
    assert.ok(
      (await wait({ 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() })) > 3_000_000,
    );
    assert.equal(await wait({}, { details: [{ retryDelay: '7s' }] }), 7000);
    assert.equal(await wait({ 'retry-after': '-1', 'retry-after-ms': 'soon' }), undefined);
  });
});

describe('a context overflow', () => {
  afterEach(closeServers);
  const LONG = { items: [user('word '.repeat(8000))] };

  const shapes = [
    ['OpenAI', refusal(400, 'Too much.', { code: 'context_length_exceeded' }), undefined],
    [
      'OpenAI, as a 429',
      refusal(429, 'Request too large for m on tokens per min: Limit 30000, Requested 41000.', {
        code: 'rate_limit_exceeded',
      }),
      30000,
    ],
    ['Anthropic', refusal(400, 'prompt is too long: 210000 tokens > 200000 maximum'), 200000],
    [
      'Anthropic, with the output',
      refusal(400, 'input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000'),
      200000,
    ],
    [
      'Gemini',
      json(400, [
        {
          error: {
            message:
              'The input token count (9) exceeds the maximum number of tokens allowed (1048576).',
          },
        },
      ]),
      1048576,
    ],
    [
      'vLLM',
      json(400, {
        object: 'error',
        message: "This model's maximum context length is 16384 tokens.",
      }),
      16384,
    ],
    [
      'llama.cpp',
      refusal(400, 'request (9021 tokens) exceeds the available context size (8192 tokens)', {
        type: 'exceed_context_size_error',
        n_ctx: 8192,
      }),
      8192,
    ],
    [
      'older llama.cpp',
      refusal(500, 'Try increasing it.', { type: 'exceed_context_size_error', n_ctx: 2048 }),
      2048,
    ],
    [
      'OpenRouter',
      refusal(400, 'Provider returned error', {
        metadata: { raw: '{"message":"maximum context length is 32768 tokens"}' },
      }),
      32768,
    ],
    ['a proxy', json(413, ''), undefined],
  ];
  for (const [service, answer, window] of shapes) {
    it(`is recognised from ${service}`, async () => {
      const error = await errorFrom(answer);

      assert.deepEqual([error.kind, error.hints.contextWindow], ['context-overflow', window]);
    });
  }

  it("is read into LM Studio's empty stream, if the input was long", async () => {
    const service = await startService([body('')]);

    assert.deepEqual(
      [(await failureOf(service.ask(LONG))).kind, (await failureOf(service.ask())).kind],
      ['context-overflow', 'interrupted'],
    );
  });

  it("is read into Ollama's low token count, and the user is warned once", async () => {
    const service = await startService([
      stream(finish(), usage(9000)),
      stream(finish(), usage(4000)),
    ]);

    const [fitted, dropped, again] = [
      await service.ask(LONG),
      await service.ask(LONG),
      await service.ask(LONG),
    ];

    assert.deepEqual([fitted.warning, again.warning], [undefined, undefined]);
    assert.match(dropped.warning, /OLLAMA_CONTEXT_LENGTH=64000/);
  });
});
