import { posix } from 'node:path';
import { findAsync } from '../../project/folders';
import { pythonOf, isFile, readText } from '../../project';
import { pythonTestFiles } from '../python/find-command';
import { pythonCommand } from '../python/interpreter';
import { launchPython } from '../python/launch';
import type { Runner } from '../runner';

const OWN_FILES = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py'];
const SHARED_FILES = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  'setup.py',
  'Pipfile',
  'requirements-dev.txt',
  'requirements-test.txt',
  'requirements.txt',
];
const FILES_SAMPLED = 20;

export const pytest: Runner = {
  name: 'pytest',

  async findCommand(root) {
    const foundIn = await signOfPytest(root);
    return foundIn === undefined
      ? undefined
      : { command: `${await pythonOf(root)} -m pytest`, foundIn };
  },

  recognises: (invocation) => /^(pytest(-3)?|py\.test)$/.test(pythonCommand(invocation)[0] ?? ''),

  launch: (run) => launchPython(run, { name: 'pytest', variable: 'PROOFLOOP_PYTEST', setupFault }),

  harnessFiles(_root, { args, folder }) {
    const valuesOf = (option: string): string[] =>
      args.filter((_arg, index) => args[index - 1] === option);
    const plugins = valuesOf('-p').map((module) => `${module.replaceAll('.', '/')}.py`);
    return Promise.resolve([...valuesOf('-c'), ...plugins].map((path) => posix.join(folder, path)));
  },
};

async function signOfPytest(root: string): Promise<string | undefined> {
  const mentions =
    (pattern: RegExp) =>
    async (path: string): Promise<boolean> =>
      pattern.test((await readText(root, path)) ?? '');
  const configured =
    (await findAsync(OWN_FILES, (path) => isFile(root, path))) ??
    (await findAsync(SHARED_FILES, mentions(/\bpytest\b/)));
  if (configured) return configured;
  const files = (await pythonTestFiles(root)).slice(0, FILES_SAMPLED);
  return (
    files.find((path) => path.endsWith('conftest.py')) ??
    findAsync(files, mentions(/^(import pytest|from pytest|(async )?def test_|class Test\w*:)/m))
  );
}

function setupFault(output: string): string | undefined {
  if (
    /No module named '?pytest'?$|Failed to spawn: `pytest`|Command not found: pytest/m.test(output)
  )
    return 'pytest is not installed for this Python.';
  const missing = /error: unrecognized arguments: (.*)|Missing required plugins: (.*)/.exec(output);
  return missing
    ? `pytest lacks the plugin for ${(missing[1] ?? missing[2] ?? '').slice(0, 200)}.`
    : undefined;
}
