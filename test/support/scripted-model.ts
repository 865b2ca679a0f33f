// A scripted model: a Chat Completions server on loopback that plays a list of steps, one a request. The last step repeats.
import { createServer } from 'node:http';

export const SUMMARY = 'Scripted summary: some work was done.';

export const call = (name, args = {}) => ({ name, args });
export const say = (text) => ({ text });
/** Answers by hand. A handler that does nothing leaves the request hanging. */
export const raw = (respond) => ({ respond });

function describeRequest(body, headers) {
  const textOf = (content) =>
    Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
  const contents = (messages) => messages.map(({ content }) => textOf(content));
  const sinceReply = body.messages.slice(
    body.messages.findLastIndex((message) => message.role === 'assistant') + 1,
  );
  return {
    body,
    headers,
    hasTools: Boolean(body.tools?.length) && body.tool_choice !== 'none',
    text: contents(body.messages).join('\n'),
    results: contents(body.messages.filter((message) => message.role === 'tool')),
    /** What the model was told since its last reply. */
    news: contents(sinceReply).join('\n'),
  };
}

function stream(response, parts, promptTokens) {
  const send = (data) =>
    response.write(`data: ${JSON.stringify({ object: 'chat.completion.chunk', ...data })}\n\n`);
  const delta = (content, reason = null) =>
    send({ choices: [{ index: 0, delta: content, finish_reason: reason }] });
  const calls = parts.filter((part) => 'name' in part);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const part of parts) if ('text' in part) delta({ role: 'assistant', content: part.text });
  calls.forEach(({ name, args }, index) => {
    const json = typeof args === 'string' ? args : JSON.stringify(args);
    delta({
      tool_calls: [
        { index, id: `call_${index}`, type: 'function', function: { name, arguments: json } },
      ],
    });
  });
  delta({}, calls.length ? 'tool_calls' : 'stop');
  send({ choices: [], usage: { prompt_tokens: promptTokens, completion_tokens: 10 } });
  response.end('data: [DONE]\n\n');
}

/**
 * A step is a call, say(), raw(), a list of calls and say(), or a function from the request to a step.
 * A request that allows no call gets SUMMARY. It uses no step, and nor does the picker's trial.
 * With `apiKey`, any other key is refused.
 */
export async function startScriptedModel(
  script,
  { apiKey = undefined, refusesTools = false } = {},
) {
  const requests = [];
  let steps = [...script];
  function nextStep({ hasTools, body, results }) {
    if (!hasTools) return say(SUMMARY);
    const isTrial = body.tools[0].function.name === 'get_status';
    if (isTrial) return results.length > 0 ? say('Ready.') : call('get_status');
    return steps.length > 1 ? steps.shift() : steps[0];
  }
  const server = createServer(async (request, response) => {
    const json = (status, body) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify(body));
    const text = await request.toArray().then(
      (chunks) => Buffer.concat(chunks).toString(),
      () => undefined,
    );
    if (text === undefined) return;
    if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`)
      return json(401, { error: { message: 'Wrong key.', code: 'invalid_api_key' } });
    if (request.url === '/v1/models')
      return json(200, { object: 'list', data: [{ id: 'scripted', object: 'model' }] });
    if (request.url !== '/v1/chat/completions')
      return json(404, { error: { message: 'No such route.' } });

    const seen = describeRequest(JSON.parse(text), request.headers);
    requests.push(seen);
    if (refusesTools && seen.hasTools)
      return json(400, { error: { message: 'This model does not support tools.' } });
    const next = nextStep(seen);
    const step = typeof next === 'function' ? await next(seen) : next;
    if (step.respond) step.respond(response, seen);
    else stream(response, [step].flat(), Math.ceil(text.length / 4));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(undefined)));
  server.unref();
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    /** Replaces the steps that are left. */
    play(next) {
      steps = [...next];
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
