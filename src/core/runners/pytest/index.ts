import { posix } from 'node:path';
import { parseToml, pythonOf, readText, textsIn } from '../../project';
import { isWrittenForPytest } from '../../syntax/python-declarations';
import { pythonCommand } from '../python/command';
import { firstExisting, pythonTestFiles } from '../python/find-command';
import { launchPython } from '../python/launch';
import type { Runner } from '../runner';

const PROGRAMS = ['pytest', 'pytest-3', 'py.test'];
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
const TOML_FILES = ['pyproject.toml', 'Pipfile'];
const FILES_SAMPLED = 20;

const PYTEST_WORD = /\bpytest\b/;
const NOT_INSTALLED =
  /No module named '?pytest'?$|Failed to spawn: `pytest`|Command not found: pytest/m;
const MISSING_PLUGIN = /(?:error: unrecognized arguments|Missing required plugins): (.*)/;

export const pytest: Runner = {
  name: 'pytest',

  async findCommand(root) {
    const foundIn = (await configurationFile(root)) ?? (await pytestStyleFile(root));
    if (foundIn === undefined) return undefined;
    return { command: `${await pythonOf(root)} -m pytest`, foundIn };
  },

  recognises: (invocation) => PROGRAMS.includes(pythonCommand(invocation)[0] ?? ''),

  launch: (request) =>
    launchPython(request, { name: 'pytest', variable: 'PROOFLOOP_PYTEST', setupFault }),

  harnessFiles(_root, { args, folder }) {
    const valuesOf = (option: string): string[] =>
      args.filter((_arg, index) => args[index - 1] === option);
    const plugins = valuesOf('-p').map((module) => `${module.replaceAll('.', '/')}.py`);
    const files = [...valuesOf('-c'), ...plugins];
    return Promise.resolve(files.map((path) => posix.join(folder, path)));
  },
};

async function configurationFile(root: string): Promise<string | undefined> {
  const own = await firstExisting(root, OWN_FILES);
  if (own) return own;
  for (const path of SHARED_FILES) {
    if (mentionsPytest(path, (await readText(root, path)) ?? '')) return path;
  }
  return undefined;
}

/** As a table of settings, a requirement or a script. Broken TOML is searched as plain text. */
function mentionsPytest(path: string, text: string): boolean {
  const table = TOML_FILES.includes(path) ? parseToml(text) : undefined;
  return textsIn(table ?? text).some((each) => PYTEST_WORD.test(each));
}

async function pytestStyleFile(root: string): Promise<string | undefined> {
  const files = (await pythonTestFiles(root)).slice(0, FILES_SAMPLED);
  const conftest = files.find((path) => path.endsWith('conftest.py'));
  if (conftest) return conftest;
  for (const path of files) {
    if (await isWrittenForPytest((await readText(root, path)) ?? '')) return path;
  }
  return undefined;
}

function setupFault(output: string): string | undefined {
  if (NOT_INSTALLED.test(output)) return 'pytest is not installed for this Python.';
  const lacking = MISSING_PLUGIN.exec(output)?.[1];
  if (lacking === undefined) return undefined;
  return `pytest lacks the plugin for ${lacking.slice(0, 200)}.`;
}
