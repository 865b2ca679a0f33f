// What goes to a model service, and the events that come back.
import assert from 'node:assert/strict';
import { ModelError } from '../../src/core/domain/model';
import { createModel } from '../../src/core/models';

export const TOOL = { name: 'read_file', description: 'Reads.', parameters: { type: 'object' } };
export const user = (text) => ({ role: 'user', text });
export const result = (callId, text = 'contents') => ({ role: 'tool', callId, text });

export const sse = (...events) =>
  events
    .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    .join('');
export const delta = (fields, finish_reason = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason }],
});
export const fragment = (fields, name, args) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });
export const finish = (reason = 'stop') => delta({}, reason);
export const usage = (prompt_tokens, completion_tokens = 1) => ({
  choices: [],
  usage: { prompt_tokens, completion_tokens },
});
export const completed = (output, more = {}) => ({
  type: 'response.completed',
  response: { status: 'completed', output, ...more },
});

export function ask(model, request = {}, options = {}) {
  return model.complete(
    { instructions: 'Be brief.', items: [user('Hello')], tools: [TOOL], ...request },
    { signal: new AbortController().signal, onText() {}, ...options },
  );
}

export async function failureOf(promise) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  assert.ok(error instanceof ModelError, `Expected a ModelError, and got ${error}`);
  return error;
}

/** The conversation after a reply, as the loop would build it. */
export function after(reply) {
  const calls = reply.calls.map((call, n) => ({ ...call, id: `ourid000${n}` }));
  return {
    items: [
      user('Hello'),
      { role: 'assistant', text: reply.text, calls, opaque: reply.opaque },
      ...calls.map((call) => result(call.id)),
    ],
  };
}

/** The events in which the Messages API streams these blocks. */
export function messageEvents(blocks, stop_reason = 'tool_use', counts = {}) {
  return [
    { type: 'message_start', message: { content: [], usage: { input_tokens: 10, ...counts } } },
    { type: 'ping' },
    ...blocks.flatMap((block, index) => {
      const { start, deltas } = inDeltas(block);
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...start } },
        ...deltas.map((piece) => ({ type: 'content_block_delta', index, delta: piece })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 20 } },
    { type: 'message_stop' },
  ];
}

function inDeltas({ type, text, thinking, signature, input }) {
  if (type === 'text') return { start: { text: '' }, deltas: [{ type: 'text_delta', text }] };
  if (type === 'thinking') {
    const deltas = [
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ];
    return { start: { thinking: '', signature: '' }, deltas };
  }
  if (type !== 'tool_use') return { start: {}, deltas: [] };
  const json = JSON.stringify(input);
  const pieces = [json.slice(0, 3), json.slice(3)];
  const deltas = pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json }));
  return { start: { input: {} }, deltas };
}

/** A model that takes its answers in turn, and the last again. Nothing leaves the process. */
export function modelAnswering(answers, settings = {}) {
  const requests = [];
  const fetch = async (url, { headers, body }) => {
    const sent = body && JSON.parse(body);
    requests.push({
      url: String(url),
      headers: Object.fromEntries(new Headers(headers)),
      body: sent,
    });
    const answer = answers[requests.length - 1] ?? answers.at(-1);
    if (Array.isArray(answer)) return new Response(sse(...answer));
    return Response.json(answer.body, { status: answer.status });
  };
  const endpoint = { baseUrl: 'http://model.test/v1', fetch, ...settings };
  return { model: createModel({ model: 'm', ...endpoint }), endpoint, requests };
}

export const refused = (message, status = 400, more = {}) => ({
  status,
  body: { error: { message, ...more } },
});
