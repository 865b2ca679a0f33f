import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { EditorModel } from '../../../src/extension/models/editor-model';
import { image, PNG } from '../../support/attachments';

const {
  LanguageModelDataPart,
  LanguageModelError,
  LanguageModelTextPart,
  LanguageModelThinkingPart,
  LanguageModelToolCallPart,
  LanguageModelToolResultPart,
} = vscode;
const READ = {
  name: 'read_file',
  description: 'Reads a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } } },
};
const HISTORY = [
  { role: 'user', text: 'Fix it.' },
  {
    role: 'assistant',
    text: '',
    calls: [
      { id: 'call00001', name: 'read_file', arguments: '{"path":"a.js"}' },
      { id: 'call00002', name: 'read_file', arguments: '{"pa' },
    ],
  },
  { role: 'tool', callId: 'call00001', text: 'const a = 1;' },
  { role: 'tool', callId: 'call00002', text: 'Those arguments are not JSON.' },
];

function describePart(part) {
  if (part instanceof LanguageModelDataPart)
    return `${part.mimeType} ${Buffer.from(part.data).toString('base64')}`;
  if (part instanceof LanguageModelThinkingPart) return `signed ${part.metadata.signature}`;
  if (part instanceof LanguageModelToolCallPart)
    return `call ${part.callId} ${JSON.stringify(part.input)}`;
  return part instanceof LanguageModelToolResultPart
    ? `result ${part.callId} ${part.content[0].value}`
    : part.value;
}

describe('a model from vscode.lm', () => {
  let script;
  let chat;

  before(async () => {
    script = await vscode.extensions.getExtension('proofloop-tests.scripted-provider').activate();
    [chat] = await vscode.lm.selectChatModels({ vendor: 'scripted' });
  });

  function complete(
    respond,
    {
      tools = [READ],
      items = HISTORY,
      textOnly = false,
      signal = new AbortController().signal,
      onText = () => {},
      idleSeconds = undefined,
    } = {},
  ) {
    script.respond = respond;
    return new EditorModel(chat, idleSeconds).complete(
      { instructions: 'Be brief.', items, tools, textOnly },
      { signal, onText },
    );
  }

  async function sent(options) {
    let request;
    await complete((seen) => void (request = seen), options);
    return {
      tools: request.tools,
      messages: request.messages.map(({ role, content }) => [
        vscode.LanguageModelChatMessageRole[role],
        ...content.map(describePart),
      ]),
    };
  }

  it('sends the instructions first, then calls and their results, with the tools', async () => {
    const { messages, tools } = await sent({});

    assert.deepEqual(messages, [
      ['User', 'Be brief.'],
      ['User', 'Fix it.'],
      ['Assistant', 'call call00001 {"path":"a.js"}', 'call call00002 {}'],
      ['User', 'result call00001 const a = 1;', 'result call00002 Those arguments are not JSON.'],
    ]);
    assert.deepEqual(tools, [
      { name: READ.name, description: READ.description, inputSchema: READ.parameters },
    ]);
  });

  it('sends an image as a part of its message, and counts it', async () => {
    const words = { role: 'user', text: 'Look.' };
    const items = [{ ...words, images: [image({ width: 750, height: 100 })] }];
    const tokensOf = async (items) => (await complete(() => {}, { items })).usage.inputTokens;

    assert.deepEqual((await sent({ items })).messages[1], ['User', 'Look.', `image/png ${PNG}`]);
    assert.equal((await tokensOf(items)) - (await tokensOf([words])), 100);
  });

  it('knows beforehand whether the model takes images', () => {
    const blind = { ...chat, capabilities: { ...chat.capabilities, supportsImageToText: false } };

    assert.deepEqual(chat.capabilities.supportsImageToText, true);
    assert.deepEqual(
      [chat, blind].map((model) => new EditorModel(model).isTextOnly),
      [false, true],
    );
  });

  it('sends calls as text in a request for a text alone', async () => {
    const { messages } = await sent({ textOnly: true });

    assert.deepEqual(messages[2], ['Assistant', 'read_file {"path":"a.js"}\nread_file {"pa']);
  });

  it('streams text, collects calls and skips parts that it does not know', async () => {
    const streamed = [];
    const parts = [
      new LanguageModelTextPart('I will '),
      vscode.LanguageModelDataPart.text('other'),
      new LanguageModelTextPart('look.'),
      new LanguageModelToolCallPart('x', 'read_file', { path: 'b.js' }),
    ];

    const reply = await complete(({ report }) => parts.forEach(report), {
      onText: (delta) => streamed.push(delta),
    });

    assert.deepEqual(streamed, ['I will ', 'look.']);
    assert.equal(reply.text, 'I will look.');
    assert.deepEqual(reply.calls, [{ name: 'read_file', arguments: '{"path":"b.js"}' }]);
  });

  it('gives each signature back before the call that it came with', async () => {
    const signed = (signature) => new LanguageModelThinkingPart('', undefined, { signature });
    const read = (id) => new LanguageModelToolCallPart(id, 'read_file', {});
    const parts = [
      new LanguageModelThinkingPart('Hm.'),
      signed('a'),
      read('x'),
      signed('b'),
      read('y'),
    ];
    const { opaque } = await complete(({ report }) => parts.forEach(report));

    const { messages } = await sent({ items: HISTORY.with(1, { ...HISTORY[1], opaque }) });

    assert.deepEqual(messages[2], [
      'Assistant',
      'signed a',
      'call call00001 {"path":"a.js"}',
      'signed b',
      'call call00002 {}',
    ]);
  });

  it('takes an error that ends a reply early as a cut, which is not sent again', async () => {
    const { text, calls, cutOff } = await complete(({ report }) => {
      report(new LanguageModelToolCallPart('x', 'read_file', {}));
      throw new Error('Response too long.');
    });

    assert.deepEqual([text, calls, cutOff], ['', [], true]);
  });

  it('takes its window from the provider, and counts the tokens of strings', async () => {
    const { usage } = await complete(({ report }) =>
      report(new LanguageModelTextPart('x'.repeat(500))),
    );

    assert.equal(await new EditorModel(chat).contextWindow(), 50_000);
    assert.ok(
      usage.inputTokens > JSON.stringify(READ).length && usage.outputTokens >= 500,
      JSON.stringify(usage),
    );
  });

  for (const [what, error, kind] of [
    ['refused consent', () => LanguageModelError.NoPermissions('The user said no'), 'auth'],
    ['a spent quota', () => LanguageModelError.Blocked('No requests are left'), 'quota'],
    [
      'a quota that only its name shows',
      () => Object.assign(new LanguageModelError('Upgrade'), { name: 'ChatQuotaExceeded' }),
      'quota',
    ],
    ['a model that is gone', () => LanguageModelError.NotFound('Gone'), 'not-found'],
    [
      'a listed model that is not supported',
      () => new Error('400 {"code":"model_not_supported"}'),
      'not-found',
    ],
    ['too long an input', () => new Error('Message exceeds token limit.'), 'context-overflow'],
    [
      'a rate limit in the cause',
      () => new Error('Request failed', { cause: new Error('You are rate-limited') }),
      'rate-limit',
    ],
  ]) {
    it(`takes ${what} as ${kind}`, () =>
      assert.rejects(
        complete(() => Promise.reject(error())),
        { kind, message: /^scripted\/player failed: / },
      ));
  }

  it('takes a failure in the middle of the stream as one to retry', async () => {
    const failing = ({ report }) => {
      report(new LanguageModelTextPart('Half a'));
      throw new Error('The line dropped');
    };

    await assert.rejects(complete(failing), { kind: 'server', message: /The line dropped/ });
  });

  it('ends at once when cancelled, whatever the provider does', async () => {
    const controller = new AbortController();
    const hanging = () => {
      controller.abort(new Error('Stopped'));
      return new Promise(() => {});
    };

    await assert.rejects(complete(hanging, { signal: controller.signal }), /Stopped/);
  });

  it('gives up on a provider that stays silent', () =>
    assert.rejects(
      complete(() => new Promise(() => {}), { idleSeconds: 0.2 }),
      { kind: 'interrupted' },
    ));
});
