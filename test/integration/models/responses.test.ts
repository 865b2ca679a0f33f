import assert from 'node:assert/strict';
import { createModel } from '../../../src/core/models';
import { after, ask, completed, failureOf, sse, TOOL } from '../../support/model-wire';
import { body, closeServers, json, leftOpen, refusal, replyTo, startService } from './service';

const API = { api: 'responses' };
const REASONING = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
const MESSAGE = {
  type: 'message',
  id: 'msg_1',
  phase: 'commentary',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text: 'Reading.', annotations: [] }],
};
const CALL = {
  type: 'function_call',
  id: 'fc_1',
  call_id: 'theirs',
  name: 'read_file',
  arguments: '{"path":"a"}',
};
const done = (item) => ({ type: 'response.output_item.done', item });
const answer = (...items) => body(sse(...items.map(done), completed([])));

describe('the Responses API', () => {
  afterEach(closeServers);

  it("is used for OpenAI's own endpoint, statelessly and without strict tools", async () => {
    const service = await startService([answer(CALL)], { baseUrl: 'https://api.openai.com/v1' });

    await service.ask({ maxOutputTokens: 99 });

    assert.equal(service.requests[0].path, '/v1/responses');
    assert.deepEqual(service.requests[0].body, {
      model: 'scripted',
      stream: true,
      store: false,
      include: ['reasoning.encrypted_content'],
      max_output_tokens: 99,
      tools: [{ type: 'function', ...TOOL, strict: false }],
      instructions: 'Be brief.',
      input: [{ type: 'message', role: 'user', content: 'Hello' }],
    });
  });

  it('streams text, takes calls from finished items, and does not wait for the stream to close', async () => {
    const events = [
      { type: 'response.output_text.delta', delta: 'Reading.' },
      done(MESSAGE),
      { type: 'response.output_item.added', item: { ...CALL, arguments: '' } },
      done(CALL),
      completed([MESSAGE, CALL], { usage: { input_tokens: 7, output_tokens: 3 } }),
    ];
    const service = await startService([leftOpen(sse(...events))], API);
    const shown = [];

    const reply = await service.ask({}, { onText: (text) => shown.push(text) });

    assert.deepEqual(
      [shown, reply.calls, reply.usage],
      [
        ['Reading.'],
        [{ name: 'read_file', arguments: CALL.arguments }],
        { inputTokens: 7, outputTokens: 3 },
      ],
    );
  });

  it('replays items in order, with their phase and our call id, leaving out reasoning that is not encrypted', async () => {
    const service = await startService(
      [answer({ type: 'reasoning', id: 'rs_0', summary: [] }, REASONING, MESSAGE, CALL)],
      API,
    );

    await service.ask(JSON.parse(JSON.stringify(after(await service.ask()))));

    const output = { type: 'function_call_output', call_id: 'ourid0000', output: 'contents' };
    assert.deepEqual(service.requests[1].body.input.slice(1), [
      REASONING,
      MESSAGE,
      { ...CALL, call_id: 'ourid0000' },
      output,
    ]);
  });

  it('gives another model the text and the calls alone', async () => {
    const service = await startService([answer(REASONING, MESSAGE, CALL)], API);

    await ask(createModel({ ...service.endpoint, model: 'spare' }), after(await service.ask()));

    assert.doesNotMatch(service.requests[1].text, /sealed|fc_1|msg_1/);
    assert.match(service.requests[1].text, /Reading\..*ourid0000/);
  });

  it('does not replay reasoning whose call was dropped, or that nothing followed', async () => {
    for (const items of [[REASONING, CALL], [REASONING]]) {
      const service = await startService([answer(...items)], API);

      await service.ask(after({ ...(await service.ask()), calls: [] }));

      assert.doesNotMatch(service.requests[1].text, /sealed/);
    }
  });

  it('gives up reasoning that the service can no longer decrypt', async () => {
    const service = await startService(
      [
        answer(REASONING, CALL),
        refusal(400, 'It could not be verified.', { code: 'invalid_encrypted_content' }),
        answer(CALL),
      ],
      API,
    );
    const history = after(await service.ask());

    assert.equal((await failureOf(service.ask(history))).kind, 'adjusted');
    await service.ask(history);

    assert.doesNotMatch(service.requests[2].text, /sealed|fc_1/);
  });

  it('reads the answer of a server that does not stream', async () => {
    const reply = await replyTo(
      json(200, { status: 'completed', error: null, output: [MESSAGE, CALL] }),
      API,
    );

    assert.deepEqual([reply.text, reply.calls.length], ['Reading.', 1]);
  });

  it('marks an incomplete response as cut off', async () => {
    const reply = await replyTo(
      body(
        sse(done(CALL), {
          type: 'response.incomplete',
          response: { incomplete_details: { reason: 'max_output_tokens' } },
        }),
      ),
      API,
    );

    assert.equal(reply.cutOff, true);
  });

  const endings = [
    ['no ending', { type: 'response.in_progress' }, 'interrupted'],
    [
      'response.failed',
      { type: 'response.failed', response: { error: { code: 'server_error', message: 'Oops.' } } },
      'server',
    ],
    [
      'an overflow inside response.failed',
      { type: 'response.failed', response: { error: { code: 'context_length_exceeded' } } },
      'context-overflow',
    ],
    [
      'a flat error event',
      { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down.' },
      'rate-limit',
    ],
  ];
  for (const [name, event, kind] of endings) {
    it(`gives no reply after ${name}`, async () => {
      assert.equal((await failureOf(replyTo(body(sse(done(CALL), event)), API))).kind, kind);
    });
  }
});
