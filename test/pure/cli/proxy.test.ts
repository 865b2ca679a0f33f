import assert from 'node:assert/strict';
import { proxyFor } from '../../../src/cli/proxy';

describe('proxyFor', () => {
  const proxyOf = (url, env = {}) =>
    proxyFor(new URL(url), {
      HTTPS_PROXY: 'secure.test:1',
      http_proxy: 'http://plain.test:2',
      ...env,
    })?.href;

  it('picks the variable by protocol, in either case, and assumes http://', () => {
    assert.deepEqual(
      [proxyOf('https://a.test'), proxyOf('http://a.test')],
      ['http://secure.test:1/', 'http://plain.test:2/'],
    );
  });

  it('never proxies loopback', () => {
    assert.deepEqual(
      ['http://localhost:1', 'http://127.0.0.2', 'https://[::1]'].filter((url) => proxyOf(url)),
      [],
    );
  });

  it('exempts the hosts in NO_PROXY and those below them', () => {
    const exempts = (NO_PROXY) => !proxyOf('https://api.corp.test', { NO_PROXY });

    assert.ok(
      ['*', 'corp.test', 'x.test, .CORP.test', '*.corp.test', 'api.corp.test:443'].every(exempts),
    );
    assert.ok(!['', 'orp.test', 'api.corp.test:8443', ','].some(exempts));
  });

  it('refuses a kind of proxy that it cannot use, rather than going round it', () => {
    assert.throws(
      () => proxyOf('https://a.test', { HTTPS_PROXY: 'socks5://a.test:1' }),
      /not an http/,
    );
  });
});
