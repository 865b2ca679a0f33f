import assert from 'node:assert/strict';
import {
  childEnvironment,
  readOnlyEnvironment,
  withholdFromChildren,
} from '../../../src/core/process';
import { withVariables } from '../../../src/core/process/environment';

const KEY = 'sk-test-0123456789abcdef';
const passedOn = (parent) => Object.keys(parent).filter((name) => name in childEnvironment(parent));

describe('childEnvironment', () => {
  it("keeps the user's PATH, virtual environment and project settings", () => {
    const parent = {
      PATH: '/venv/bin',
      VIRTUAL_ENV: '/venv',
      NODE_OPTIONS: '--no-warnings',
      DATABASE_URL: 'x',
      OPENAI_BASE_URL: 'x',
      NPM_TOKEN: 'x',
    };

    assert.deepEqual(passedOn(parent), Object.keys(parent));
  });

  const withheld = {
    'model keys':
      'PROOFLOOP_API_KEY OPENAI_API_KEY openai_api_key ANTHROPIC_AUTH_TOKEN AZURE_OPENAI_KEY GEMINI_API_KEY OPENROUTER_API_KEY',
    'what git gives a hook':
      'GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_CONFIG_PARAMETERS',
    'what describes our own process': 'ELECTRON_RUN_AS_NODE NODE_TEST_CONTEXT',
    'password dialogs': 'GIT_ASKPASS SSH_ASKPASS VSCODE_GIT_IPC_HANDLE',
  };
  for (const [kind, names] of Object.entries(withheld)) {
    it(`withholds ${kind}`, () =>
      assert.deepEqual(
        passedOn(Object.fromEntries(names.split(' ').map((name) => [name, '1']))),
        [],
      ));
  }

  it('withholds any variable that holds our key', () => {
    assert.deepEqual(
      passedOn({ PROOFLOOP_API_KEY: `${KEY}\n`, COPY: KEY, HEADER: `Bearer ${KEY}`, OTHER: 'x' }),
      ['OTHER'],
    );
  });

  it('withholds a key that the editor stored', () => {
    withholdFromChildren(['stored-0123456789']);

    assert.deepEqual(passedOn({ COPY: 'stored-0123456789' }), []);
  });

  it('keeps a PATH that happens to hold a stand-in key', () => {
    assert.deepEqual(passedOn({ PROOFLOOP_API_KEY: 'lm-studio', PATH: '/opt/lm-studio/bin' }), [
      'PATH',
    ]);
  });

  it('treats names that differ in case as one variable on Windows alone', () => {
    assert.deepEqual(withVariables({ Path: 'a', ci: '1' }, { PATH: 'b', CI: undefined }, 'win32'), {
      PATH: 'b',
    });
    assert.deepEqual(withVariables({ Path: 'a' }, { PATH: 'b' }, 'linux'), {
      Path: 'a',
      PATH: 'b',
    });
  });
});

describe('readOnlyEnvironment', () => {
  it("adds to the user's own git settings", () => {
    const env = readOnlyEnvironment({ GIT_CONFIG_COUNT: '2' });

    assert.deepEqual(
      [env.GIT_CONFIG_KEY_1, env.GIT_CONFIG_KEY_2, env.GIT_CONFIG_COUNT],
      [undefined, 'diff.autoRefreshIndex', '5'],
    );
  });

  it('keeps cmd.exe from looking for git in the workspace', () => {
    assert.equal(readOnlyEnvironment({}, 'win32').NoDefaultCurrentDirectoryInExePath, '1');
  });
});
