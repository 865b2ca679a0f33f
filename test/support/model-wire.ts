// What goes to a model service, and the events that come back.
import assert from 'node:assert/strict';
import { ModelError } from '../../src/core/domain/model';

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
