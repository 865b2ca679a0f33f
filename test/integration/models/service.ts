// A scripted model service on loopback. The injected fetch stands in for any named host.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { commandLineFetch } from '../../../src/cli/fetch';
import { createModel } from '../../../src/core/models';
import { ask, delta, finish, fragment, sse } from '../../support/model-wire';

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
export const CALL = stream(
  fragment({ index: 0, id: 'a' }, 'get_status', '{}'),
  finish('tool_calls'),
);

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

export async function replyTo(answer, settings = {}) {
  return (await startService([answer], settings)).ask();
}
