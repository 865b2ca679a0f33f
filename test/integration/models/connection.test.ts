import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import { commandLineFetch } from '../../../src/cli/fetch';
import { UsageError } from '../../../src/core/domain/errors';
import { createModel, keyFromEnvironment, OPENAI_BASE_URL } from '../../../src/core/models';
import { delta, failureOf, finish, sse, usage } from '../../support/model-wire';
import { closeServers, leftOpen, OK, replyTo, startService } from './service';

const HALF = sse(delta({ content: 'Hal' }));
const thenReset = (text) => (response) =>
  response.writeHead(200).write(text, () => response.destroy());

for (const [name, transport] of Object.entries({
  "the command line's fetch": commandLineFetch,
  "Node's fetch": fetch,
})) {
  describe(`a connection through ${name}`, () => {
    afterEach(closeServers);

    it('is interrupted by a reset, before or during the answer', async () => {
      for (const answer of [(response) => response.destroy(), thenReset(HALF)]) {
        assert.equal((await failureOf(replyTo(answer, { transport }))).kind, 'interrupted');
      }
    });

    it('is interrupted by silence, before or during the answer', async () => {
      for (const answer of [() => {}, leftOpen(HALF)]) {
        const error = await failureOf(replyTo(answer, { transport, idleTimeoutSeconds: 0.05 }));

        assert.equal(error.kind, 'interrupted');
        assert.match(error.message, /sent nothing for 0.05 s/);
      }
    });

    it("rejects with the signal's reason, before or during the answer, and hangs up", async () => {
      for (const text of [undefined, HALF]) {
        const stop = new AbortController();
        let closed;
        const service = await startService(
          [
            (response) => {
              closed = once(response, 'close');
              return text ? leftOpen(text)(response) : stop.abort('cancelled');
            },
          ],
          { transport },
        );

        await assert.rejects(
          service.ask({}, { signal: stop.signal, onText: () => stop.abort('cancelled') }),
          (reason) => reason === 'cancelled',
        );
        await closed;
      }
    });

    it('says that nothing listens, and is more patient if something did', async () => {
      const [never, earlier] = [
        await startService([OK], { transport }),
        await startService([OK], { transport }),
      ];
      await earlier.ask();
      closeServers();
      await failureOf(earlier.ask()); // This one may still find the old connection.

      const error = await failureOf(never.ask());

      assert.deepEqual(
        [error.kind, (await failureOf(earlier.ask())).kind],
        ['unreachable', 'server'],
      );
      assert.match(error.message, /127\.0\.0\.1:\d+\/v1 .*ECONNREFUSED.*server is running/);
    });
  });
}

describe('a connection', () => {
  afterEach(closeServers);

  it('counts keep-alive comments as signs of life', async () => {
    const slow = (response) => {
      const beat = setInterval(() => response.write(': thinking\n\n'), 20);
      setTimeout(
        () => response.end(sse(delta({ content: 'ok' }), finish()), clearInterval(beat)),
        1500,
      );
    };

    assert.equal((await replyTo(slow, { idleTimeoutSeconds: 1 })).text, 'ok');
  });

  it('keeps a finished reply, whether the stream then stays open or breaks', async () => {
    const whole = sse(delta({ content: 'ok' }), finish());
    for (const answer of [
      leftOpen(whole + sse('[DONE]')),
      leftOpen(whole),
      thenReset(`${whole}data: {"usa`),
    ]) {
      assert.equal((await replyTo(answer)).text, 'ok');
    }
  });

  it('waits for usage that follows the finish reason', async () => {
    const late = (response) => response.write(sse(finish()), () => response.end(sse(usage(5))));

    assert.equal((await replyTo(late)).usage.inputTokens, 5);
  });

  it('is used again, and leaves no listener on the signal', async () => {
    const service = await startService([OK], { idleTimeoutSeconds: 1e12, transport: fetch });
    const { signal } = new AbortController();

    for (let n = 0; n < 6; n++) await service.ask({}, { signal });

    assert.ok(new Set(service.requests.map(({ port }) => port)).size <= 2);
    assert.equal(getEventListeners(signal, 'abort').length, 0);
  });

  it('is not reused by the command line without TLS, since llama.cpp closes it unannounced', async () => {
    const service = await startService([OK]);

    await service.ask();

    assert.equal(service.requests[0].headers.connection, 'close');
  });

  it('sends nothing once the signal is aborted', async () => {
    const service = await startService([OK]);

    await assert.rejects(
      service.ask({}, { signal: AbortSignal.abort('cancelled') }),
      (reason) => reason === 'cancelled',
    );

    assert.equal(service.requests.length, 0);
  });
});

describe('keys and addresses', () => {
  const ACCOUNT = {
    OPENAI_API_KEY: 'private-key',
    OPENAI_ADMIN_KEY: 'private-admin',
    OPENAI_ORG_ID: 'private-org',
    OPENAI_PROJECT_ID: 'private-project',
    OPENAI_CUSTOM_HEADERS: 'X-Team: private-team\nauthorization: Bearer private-token',
  };
  const original = process.env;
  beforeEach(() => void (process.env = { ...original, ...ACCOUNT }));
  afterEach(() => {
    process.env = original;
    closeServers();
  });

  async function requestWith(settings) {
    const service = await startService([OK], { api: 'chat', ...settings });
    await service.ask();
    return service.requests[0];
  }

  it("keeps the user's OpenAI account from every other server", async () => {
    for (const apiKey of [undefined, '', ' theirs\n']) {
      const { headers } = await requestWith({ apiKey });

      assert.doesNotMatch(JSON.stringify(headers), /private/);
      assert.equal(headers.authorization, apiKey ? 'Bearer theirs' : undefined);
    }
  });

  it('gives it to OpenAI', async () => {
    const { headers } = await requestWith({ baseUrl: OPENAI_BASE_URL, apiKey: 'key' });

    assert.deepEqual(
      [headers['openai-organization'], headers['x-team']],
      ['private-org', 'private-team'],
    );
  });

  it("takes OPENAI_API_KEY for OpenAI's origin alone", () => {
    const others = [
      'http://api.openai.com/v1',
      'https://api.openai.com.example.test/v1',
      'https://api.openai.com@example.test',
      'nonsense',
    ];

    assert.deepEqual(
      others.filter((url) => keyFromEnvironment(url, ACCOUNT)),
      [],
    );
    assert.equal(
      keyFromEnvironment(OPENAI_BASE_URL, { ...ACCOUNT, PROOFLOOP_API_KEY: '' }),
      'private-key',
    );
    assert.equal(
      keyFromEnvironment(OPENAI_BASE_URL, { ...ACCOUNT, PROOFLOOP_API_KEY: 'ours' }),
      'ours',
    );
  });

  it('forgives a pasted route, and keeps a query', async () => {
    assert.equal(
      (await requestWith({ baseUrl: 'https://example.test/v1/chat/completions/?api-version=1' }))
        .path,
      '/v1/chat/completions?api-version=1',
    );
  });

  it('refuses settings that cannot work, without quoting them', () => {
    const wrong = [
      { baseUrl: 'localhost:8080' },
      { baseUrl: 'sk-private' },
      { baseUrl: 'https://me:private@example.test' },
      { apiKey: 'private\nkey' },
      { model: ' ' },
    ];
    for (const settings of wrong) {
      assert.throws(
        () => createModel({ baseUrl: 'https://example.test', model: 'm', ...settings }),
        (error) => error instanceof UsageError && !/private/.test(error.message),
      );
    }
  });
});
