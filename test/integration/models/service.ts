// A scripted model service on loopback. A named host is stood in for through the injected fetch, and is never contacted.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { commandLineFetch } from '../../../src/cli/fetch';
import { ModelError } from '../../../src/core/domain/model';
import { createModel } from '../../../src/core/models';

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

// Answers: each is a function of the server's response.
export const leftOpen = (text) => (response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(text);
export const body = (text) => (response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text);
export const stream = (...events) => body(sse(...events, '[DONE]'));
export const json =
  (status, value, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof value === 'string' ? value : JSON.stringify(value));
export const refusal = (status, message, more = {}) =>
  json(status, { error: { message, ...more } });
export const OK = stream(delta({ content: 'ok' }), finish());

const servers = [];

export function closeServers() {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
}

export async function listen(server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** POSTs take the answers in turn, and the last repeats. GETs are answered from `pages`, by path. */
export async function startService(
  answers,
  { baseUrl = undefined, pages = {}, transport = commandLineFetch, ...settings } = {},
) {
  const requests = [];
  const gets = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      gets.push(request.url);
      return (pages[request.url] ?? json(404, {}))(response);
    }
    const text = Buffer.concat(await request.toArray()).toString();
    requests.push({
      path: request.url,
      headers: request.headers,
      text,
      body: JSON.parse(text),
      port: request.socket.remotePort,
    });
    (answers[requests.length - 1] ?? answers.at(-1))(response);
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  const endpoint = {
    baseUrl: baseUrl ?? `${origin}/v1`,
    fetch: (url, init) => transport(origin + new URL(url).pathname + new URL(url).search, init),
    ...settings,
  };
  const model = createModel({ model: 'scripted', ...endpoint });
  return {
    server,
    endpoint,
    model,
    requests,
    gets,
    ask: (request = {}, options = {}) => ask(model, request, options),
  };
}

export function ask(model, request = {}, options = {}) {
  return model.complete(
    { instructions: 'Be brief.', items: [user('Hello')], tools: [TOOL], ...request },
    { signal: new AbortController().signal, onText() {}, ...options },
  );
}

export async function replyTo(answer, settings = {}) {
  return (await startService([answer], settings)).ask();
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
