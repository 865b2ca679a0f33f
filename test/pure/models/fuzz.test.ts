import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LIMITS } from '../../../src/core/domain/limits';
import { ModelError } from '../../../src/core/domain/model';
import { createModel, looksLikeToolCall, PROTOCOL_NAMES } from '../../../src/core/models';
import { fuzzing } from '../../support/fuzz';
import {
  after,
  ask,
  completed,
  delta,
  failureOf,
  finish,
  fragment,
  messageEvents,
  sse,
} from '../../support/model-wire';

const RUNS = fuzzing(100);

/** A model whose every answer arrives in exactly these pieces, which a socket could not promise. */
function modelSending(pieces, { api = 'chat', status = 200 } = {}) {
  const fetch = async () => new Response(ReadableStream.from(pieces), { status });
  return createModel({ baseUrl: 'http://model.test/v1', model: 'scripted', api, fetch });
}

function inPieces(text, sizes) {
  const bytes = Buffer.from(text);
  const pieces = [];
  for (let start = 0; start < bytes.length; start += pieces.at(-1).length)
    pieces.push(bytes.subarray(start, start + sizes[pieces.length % sizes.length]));
  return pieces;
}

const pieceSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
const anyText = fc.string({ unit: 'binary' });
const anyCalls = fc.array(
  fc.record({
    name: fc.constantFrom('read_file', 'search'),
    arguments: anyText.map((path) => JSON.stringify({ path })),
  }),
  { maxLength: 4 },
);

function chatStream(text, calls) {
  const fragments = calls.flatMap((call, index) => [
    fragment({ index }, call.name, call.arguments.slice(0, 10)),
    fragment({ index }, undefined, call.arguments.slice(10)),
  ]);
  return sse(delta({ content: text }), ...fragments, finish('tool_calls'));
}

/** The value with some of its parts, at any depth, swapped for arbitrary JSON. */
function damaged(value) {
  return fc.oneof(
    { arbitrary: withDamagedParts(value), weight: 12 },
    { arbitrary: fc.jsonValue({ maxDepth: 2 }), weight: 1 },
  );
}

function withDamagedParts(value) {
  if (Array.isArray(value)) return fc.tuple(...value.map(damaged));
  if (!value || typeof value !== 'object') return fc.constant(value);
  const fields = Object.entries(value).map(([key, part]) => [key, damaged(part)]);
  return fc.record(Object.fromEntries(fields));
}

const EVENTS = [
  delta({
    content: 'a',
    reasoning_content: 'b',
    reasoning_details: [{ type: 'reasoning.text', text: 'c' }],
  }),
  fragment({ index: 0, id: 'x', extra_content: {} }, 'read_file', '{}'),
  { ...finish(), usage: { prompt_tokens: 1, completion_tokens: 1 } },
  { type: 'response.output_text.delta', delta: 'a' },
  completed([
    { type: 'reasoning', encrypted_content: 'x' },
    { type: 'message', content: [{ text: 'a' }] },
    { type: 'function_call', name: 'a', arguments: '{}' },
  ]),
  ...messageEvents([
    { type: 'thinking', thinking: 'a', signature: 'b' },
    { type: 'tool_use', name: 'a', input: {} },
  ]),
  { error: { message: 'Failed.', code: 500, metadata: { raw: '' } } },
];

describe('the stream readers, fuzzed', () => {
  it('read the same reply however the bytes are split and the lines end', () =>
    fc.assert(
      fc.asyncProperty(
        anyText,
        anyCalls,
        pieceSizes,
        fc.constantFrom('\n', '\r\n', '\r'),
        async (text, calls, sizes, lineEnd) => {
          const reply = await ask(
            modelSending(inPieces(chatStream(text, calls).replaceAll('\n', lineEnd), sizes)),
          );

          assert.deepEqual([reply.text, reply.calls], [text, calls.map((call) => ({ ...call }))]);
        },
      ),
      RUNS,
    ));

  it('give no reply from a stream that stops anywhere short of its finish reason', () =>
    fc.assert(
      fc.asyncProperty(anyText, anyCalls, fc.nat(), async (text, calls, cut) => {
        const whole = chatStream(text, calls).trimEnd();

        assert.equal(
          (await failureOf(ask(modelSending([Buffer.from(whole.slice(0, cut % whole.length))]))))
            .kind,
          'interrupted',
        );
      }),
      RUNS,
    ));

  it('turn damaged events into a ModelError, or a reply that can be sent back', () => {
    const bodies = fc
      .array(fc.oneof(...EVENTS.map(damaged)), { maxLength: 5 })
      .chain((events) => fc.constantFrom(sse(...events), JSON.stringify(events[0] ?? null)));
    const settings = fc.record({
      api: fc.constantFrom(...PROTOCOL_NAMES),
      status: fc.constantFrom(200, 200, 200, 400),
    });
    return fc.assert(
      fc.asyncProperty(bodies, pieceSizes, settings, async (text, sizes, setting) => {
        const model = modelSending(inPieces(text, sizes), setting);

        const reply = await ask(model).catch((error) =>
          assert.ok(error instanceof ModelError, error),
        );

        if (reply) assert.deepEqual(await ask(model, after(reply)), reply);
      }),
      RUNS,
    );
  });
});

describe('the stream readers, on huge input', () => {
  const deep = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;

  it('stop a reply that never ends', async () => {
    const megabyte = Buffer.from(`:${'x'.repeat(2 ** 20)}\n\n`);

    assert.match(
      (await failureOf(ask(modelSending(Array(1000).fill(megabyte))))).message,
      /limit of 64 MiB/,
    );
  });

  it('stop a reply with too many calls', async () => {
    const calls = Array(LIMITS.replyCalls + 1).fill({ name: 'search', arguments: '{}' });

    assert.match(
      (await failureOf(ask(modelSending([Buffer.from(chatStream('', calls))])))).message,
      /limit of 1000 tool calls/,
    );
  });

  it('read one long event that comes in small pieces', async () => {
    const text = 'x'.repeat(1_000_000);

    assert.equal(
      (await ask(modelSending(inPieces(chatStream(text, []), [1000])))).text.length,
      text.length,
    );
  });

  it('refuse nesting so deep that it could not be written again', async () => {
    for (const event of [
      `{"error":${deep}}`,
      ...['"extra_content"', '"function":{"arguments"'].map(
        (key) =>
          `{"choices":[{"delta":{"tool_calls":[{${key}:${deep}${key.includes('{') ? '}' : ''}}]}}]}`,
      ),
    ]) {
      await failureOf(ask(modelSending([Buffer.from(sse(event, finish()))])));
    }
  });

  it('get through long runs of one character', async () => {
    for (const unit of [' ', '\n', '1', '<', '{', '[', '{"', 'exceed', 'unknown ']) {
      const run = unit.repeat(100_000 / unit.length);

      assert.equal(looksLikeToolCall(run, ['search']), false);
      assert.equal(
        (
          await failureOf(
            ask(modelSending([Buffer.from(sse({ error: { message: run, code: 400 } }))])),
          )
        ).kind,
        'bad-request',
      );
    }
  });
});
