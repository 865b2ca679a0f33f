import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { delta, failureOf, finish, fragment, sse, usage } from '../../support/model-wire';
import { body, closeServers, json, OK, replyTo, startService, stream } from './service';

const A = '{"path":"a"}';
const B = '{"path":"b"}';
const BOTH = [
  { name: 'read_file', arguments: A },
  { name: 'read_file', arguments: B },
];
const read = (fields, args) => fragment(fields, 'read_file', args);
const more = (fields, args) => fragment(fields, undefined, args);

describe('reading Chat Completions', () => {
  afterEach(closeServers);

  const numberings = {
    'interleaved by index': [
      read({ index: 0, id: 'x' }, ''),
      read({ index: 1, id: 'y' }, '{"pa'),
      more({ index: 0 }, A),
      more({ index: 1 }, 'th":"b"}'),
    ],
    'interleaved by id alone': [
      read({ id: 'x' }, ''),
      read({ id: 'y' }, ''),
      more({ id: 'x' }, A),
      more({ id: 'y' }, B),
    ],
    'with no index': [read({ id: 'x' }, '{"path":'), more({}, '"a"}'), read({ id: 'y' }, B)],
    'all numbered 0': [
      read({ index: 0, id: 'x' }, A),
      read({ index: 0, id: 'y' }, ''),
      more({ index: 0 }, B),
    ],
    'with empty ids': [read({ index: 0, id: '' }, A), read({ index: 1, id: '' }, B)],
    'with one id': [read({ index: 0, id: 'x' }, A), read({ index: 1, id: 'x' }, B)],
    'with neither id nor index': [read({}, A), read({ id: null, index: null }, ''), more({}, B)],
    'with one id and one index': [read({ index: 0, id: 'x' }, A), read({ index: 0, id: 'x' }, B)],
    'with the name on every fragment': [
      read({ index: 0 }, '{"path":'),
      read({ index: 0 }, '"a"}'),
      read({ index: 0 }, ''),
      read({ index: 1 }, B),
    ],
    'with a new id on every fragment': [
      read({ index: 0, id: 'x' }, '{"path":'),
      more({ index: 0, id: 'z' }, '"a"}'),
      read({ index: 1, id: 'y' }, B),
    ],
    'with the name in pieces': [
      fragment({ index: 0 }, 'read', ''),
      fragment({ index: 0 }, '_file', ''),
      more({ index: 0 }, A),
      read({ index: 1 }, B),
    ],
    'with a placeholder ahead of the arguments': [
      read({ index: 0 }, '{}'),
      more({ index: 0 }, A),
      read({ index: 1 }, B),
    ],
    'with arguments as an object': [
      read({ index: 0 }, JSON.parse(A)),
      read({ index: 1 }, JSON.parse(B)),
    ],
    'with the whole call again at its end': [
      read({ index: 0, id: 'x' }, ''),
      more({ index: 0 }, A),
      read({ index: 0, id: 'x' }, A),
      read({ index: 1 }, B),
    ],
  };
  for (const [name, fragments] of Object.entries(numberings)) {
    it(`tells two calls apart: ${name}`, async () => {
      const reply = await replyTo(stream(...fragments, finish('stop')));

      assert.deepEqual([reply.calls, reply.cutOff], [BOTH, false]);
    });
  }

  it('gives a call with no arguments an empty object', async () => {
    const reply = await replyTo(
      stream(fragment({ index: 0 }, 'run_tests', ''), finish('tool_calls')),
    );

    assert.deepEqual(reply.calls, [{ name: 'run_tests', arguments: '{}' }]);
  });

  it('streams text, content parts and refusals, but not reasoning', async () => {
    const parts = [
      { type: 'thinking', thinking: [] },
      { type: 'text', text: 'two ' },
    ];
    const service = await startService([
      stream(
        delta({ reasoning_content: 'hm' }),
        delta({ content: 'one ' }),
        delta({ content: parts }),
        delta({ refusal: 'no' }),
        finish(),
      ),
    ]);
    const shown = [];

    const reply = await service.ask({}, { onText: (text) => shown.push(text) });

    assert.deepEqual([shown, reply.text], [['one ', 'two ', 'no'], 'one two no']);
  });

  for (const reason of ['length', 'content_filter', 'model_length']) {
    it(`marks a reply that ends with "${reason}" as cut off, even if its call is whole`, async () => {
      assert.equal(
        (await replyTo(stream(read({ index: 0 }, A), finish(reason), finish('stop')))).cutOff,
        true,
      );
    });
  }

  it('sees that a call labelled "stop" was cut, and does not repair it', async () => {
    const reply = await replyTo(stream(read({ index: 0 }, '{"path":"}'), finish('stop')));

    assert.deepEqual([reply.cutOff, reply.calls[0].arguments], [true, '{"path":"}']);
  });

  it('passes on broken arguments that the model really ended, so that the tool can say what is wrong', async () => {
    assert.equal(
      (await replyTo(stream(read({ index: 0 }, '{"path":'), finish('tool_calls')))).cutOff,
      false,
    );
  });

  it('takes the last usage, and none if the server gives none', async () => {
    const reply = await replyTo(stream(usage(9, 1), finish(), usage(9, 4), usage(0, 0)));

    assert.deepEqual(
      [reply.usage, (await replyTo(OK)).usage],
      [{ inputTokens: 9, outputTokens: 4 }, undefined],
    );
  });

  it('reads the answer of a server that does not stream', async () => {
    const tool_calls = [A, B].map((text) => ({
      id: '',
      function: { name: 'read_file', arguments: text },
    }));

    const reply = await replyTo(
      json(
        200,
        `\n\n${JSON.stringify({ choices: [{ message: { content: 'Reading.', tool_calls } }] })}`,
      ),
    );

    assert.deepEqual([reply.text, reply.calls], ['Reading.', BOTH]);
  });

  it('reads a stream with a BOM, CRLF, comments and no closing blank line, whatever its content type', async () => {
    const text = `\uFEFF: hello\n\n${sse(delta({ content: 'ok' }), finish())}`
      .trimEnd()
      .replaceAll('\n', '\r\n');

    assert.equal((await replyTo(json(200, text))).text, 'ok');
  });

  const unfinished = {
    'closes with no finish reason': sse(read({ index: 0 }, A)),
    'says [DONE] with no finish reason': sse(read({ index: 0 }, A), '[DONE]'),
    'sends what is not JSON': sse(read({ index: 0 }, A), '{"choices":', finish()),
    'sends calls of the wrong shape': sse(delta({ tool_calls: 'read_file' }), finish()),
    'cuts its plain JSON answer short': '{"choices":[{"message":',
  };
  for (const [name, text] of Object.entries(unfinished)) {
    it(`gives no reply when the server ${name}`, async () => {
      assert.equal((await failureOf(replyTo(body(text)))).kind, 'interrupted');
    });
  }
});

describe('streams recorded from llama.cpp', () => {
  afterEach(closeServers);
  const replay = (api, name) =>
    replyTo(body(readFileSync(join(__dirname, `recorded/llama-cpp-${api}-${name}.sse`))), { api });

  for (const api of ['chat', 'responses']) {
    it(`reads a call (${api})`, async () => {
      const { calls, cutOff, usage: counted } = await replay(api, 'call');

      assert.deepEqual(calls, [{ name: 'read_file', arguments: '{"path": "src/a.js"}' }]);
      const cached = api === 'responses' && { cachedTokens: 139 };
      assert.deepEqual(
        [cutOff, counted],
        [false, { inputTokens: 140, outputTokens: 35, ...cached }],
      );
    });

    it(`sees that the output limit cut a call (${api})`, async () => {
      assert.equal((await replay(api, 'cut')).cutOff, true);
    });
  }
});
