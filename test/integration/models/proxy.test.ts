// Every name here is under .test, and the loopback proxy answers for all of them itself.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createSocketServer } from 'node:net';
import { join } from 'node:path';
import { mock } from 'node:test';
import { promisify } from 'node:util';
import { commandLineFetch } from '../../../src/cli/fetch';
import { createModel } from '../../../src/core/models';
import { PROJECT_ROOT, tempFolder } from '../../support/folders';
import { ask, failureOf } from '../../support/model-wire';
import { closeServers, listen, OK } from './service';

const askAt = (baseUrl) =>
  ask(createModel({ baseUrl, model: 'scripted', fetch: commandLineFetch }));

describe('the command line', () => {
  it('gives up on a TLS handshake that is never answered', async () => {
    const silent = createSocketServer();
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    mock.timers.enable({ apis: ['setTimeout'] });
    try {
      const failure = failureOf(askAt(`https://127.0.0.1:${silent.address().port}/v1`));
      const [socket] = await once(silent, 'connection');
      await once(socket, 'data');

      mock.timers.tick(10_000);

      assert.match((await failure).message, /no connection within 6 s/);
    } finally {
      mock.timers.reset();
      silent.close();
    }
  });
});

describe('the command line behind a proxy', () => {
  const original = process.env;
  beforeEach(() => {
    const others = Object.entries(original).filter(([name]) => !/_proxy$/i.test(name));
    process.env = Object.fromEntries(others);
  });
  afterEach(() => {
    process.env = original;
    closeServers();
  });

  /** Answers plain requests itself, and tunnels every CONNECT to this loopback port, or refuses it. */
  async function useProxy(tunnelPort = undefined) {
    const seen = [];
    const proxy = createServer((request, response) => OK(response, seen.push(request.url)));
    proxy.on('connect', (request, socket) => {
      seen.push(`${request.url} ${request.headers['proxy-authorization']}`);
      socket.on('error', () => {});
      if (!tunnelPort) return socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(tunnelPort, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    const address = `http://me:hush@127.0.0.1:${await listen(proxy)}`;
    process.env.HTTP_PROXY = address;
    process.env.HTTPS_PROXY = address;
    return seen;
  }

  it('sends plain HTTP to the proxy', async () => {
    const seen = await useProxy();

    assert.equal((await askAt('http://model.test/v1')).text, 'ok');
    assert.deepEqual(seen, ['http://model.test/v1/chat/completions']);
  });

  it("blames the proxy for its refusal, without showing the proxy's password", async () => {
    await useProxy();

    const { message } = await failureOf(askAt('https://model.test/v1'));

    assert.match(message, /through the proxy 127\.0\.0\.1:\d+: it answered HTTP 407/);
    assert.match(message, /Check the proxy settings/);
    assert.doesNotMatch(message, /hush/);
  });

  it('tunnels HTTPS, and trusts a private authority only once NODE_EXTRA_CA_CERTS names it', async () => {
    const folder = tempFolder();
    const subject = ['-subj', '/CN=model.test', '-addext', 'subjectAltName=DNS:model.test'];
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-keyout',
        'key',
        '-out',
        'cert',
        ...subject,
      ],
      { cwd: folder, stdio: 'ignore' },
    );
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
    const seen = await useProxy(
      await listen(createSecureServer({ key, cert }, (_request, response) => OK(response))),
    );
    // Node reads that variable only as it starts.
    const script =
      "require('./src/cli/fetch.ts').commandLineFetch('https://model.test').then((r) => r.text()).then((t) => { console.log(t); process.exit(); })";
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(folder, 'cert') };

    const untrusted = await failureOf(askAt('https://model.test/v1'));
    const trusted = await promisify(execFile)(process.execPath, ['-r', 'tsx/cjs', '-e', script], {
      cwd: PROJECT_ROOT,
      env,
    });

    assert.match(untrusted.message, /NODE_EXTRA_CA_CERTS/);
    assert.match(trusted.stdout, /"content":"ok"/);
    assert.equal(seen[0], `model.test:443 Basic ${btoa('me:hush')}`);
  });
});
