import assert from 'node:assert/strict';
import { UsageError } from '../../../src/core/domain/errors';
import { parseServers, secretsIn, withVariablesExpanded } from '../../../src/core/mcp';

const one = (entry) => parseServers({ one: entry })[0];

describe('the configuration of MCP servers', () => {
  for (const [entry, type] of [
    [{ command: 'npx', alwaysAllow: ['all'] }, 'stdio'],
    [{ type: 'local', command: 'npx', tools: ['*'] }, 'stdio'],
    [{ url: 'http://localhost/mcp' }, 'http'],
    [{ type: 'streamable-http', url: 'http://localhost/sse' }, 'http'],
    [{ httpUrl: 'http://localhost/mcp' }, 'http'],
    [{ serverUrl: 'http://localhost/sse' }, 'sse'],
    [{ command: 'npx', disabled: true }, undefined],
  ]) {
    it(`reads ${JSON.stringify(entry)} as ${type}`, () => assert.equal(one(entry)?.type, type));
  }

  for (const [entry, message] of [
    [{}, /`one` needs either a "command" or a "url"/],
    [{ command: 'npx', url: 'http://localhost' }, /needs either/],
    [{ command: 'npx', args: '-y' }, /`one` has a wrong `args`/],
    [{ command: 'npx', env: { KEY: ['hush'] } }, /^(?!.*hush).*wrong `env.KEY`/],
    ['npx', /`one` is wrong/],
  ] as const) {
    it(`refuses ${JSON.stringify(entry)}`, () => {
      assert.throws(
        () => one(entry),
        (error) => error instanceof UsageError && message.test(error.message),
      );
    });
  }

  it('expands variables once, and names one that is not set', () => {
    const args = [
      '${A}',
      '${env:A}',
      '${B:-b}',
      '${EMPTY:-e}',
      '${EMPTY}',
      '${workspaceFolder}',
      '$A',
    ];
    const expand = (entry) => withVariablesExpanded(one(entry), '/work', { A: '${B}', EMPTY: '' });

    assert.deepEqual(expand({ command: 'x', args })['args'], [
      '${B}',
      '${B}',
      'b',
      'e',
      '',
      '/work',
      '$A',
    ]);
    assert.throws(
      () => expand({ url: 'x', headers: { Key: '${input:key}' } }),
      /input:key is not set/,
    );
  });

  it('tells sure secrets from values that a project may hold too', () => {
    const env = {
      API_TOKEN: 'by-name',
      ACCOUNT: 'a1b2c3d4e5f6g7h8i9j0k1',
      DATABASE: 'postgres://me:p%40ss@localhost/shop',
      GIT_AUTHOR: 'A. Name',
      REGION: 'ap-southeast-2',
      ROOT: '/srv/data/2024/customers/all',
    };
    const args = [
      '--key',
      'first',
      '--token=second',
      '--header',
      'Authorization: Bearer third',
      'plain',
    ];

    const { sure, possible } = secretsIn(one({ command: 'x', env, args }));

    assert.deepEqual(sure, [
      env.ACCOUNT,
      'by-name',
      'p%40ss',
      'p@ss',
      'first',
      'second',
      'Bearer third',
      'third',
    ]);
    assert.deepEqual(possible, ['by-name', env.ACCOUNT, env.GIT_AUTHOR, env.REGION]);
  });

  it('finds the secrets in an address and in headers', () => {
    const url = 'http://localhost/s/a1b2c3d4e5f6g7h8i9j0k1/mcp?api_key=query&profile=work';

    const { sure } = secretsIn(one({ url, headers: { Authorization: 'Bearer abc' } }));

    assert.deepEqual(sure, ['Bearer abc', 'abc', 'a1b2c3d4e5f6g7h8i9j0k1', 'query']);
  });
});
