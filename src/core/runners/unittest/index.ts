import { posix } from 'node:path';
import { quoteArgument } from '../../process';
import { pythonOf, isFile } from '../../project';
import { firstExisting, pythonTestFiles } from '../python/find-command';
import { pythonCommand } from '../python/interpreter';
import { launchPython } from '../python/launch';
import type { FoundCommand, Runner } from '../runner';

const DJANGO = /^(manage\.py|django|django-admin(\.py)?)$/;

/** Django's runner is unittest's with a database around it, so one hook serves both. */
export const unittest: Runner = {
  name: 'unittest',

  async findCommand(root) {
    const manage = await firstExisting(root, ['manage.py', 'src/manage.py']);
    if (manage)
      return {
        command: `${await pythonOf(root)} ${manage} test${manage === 'manage.py' ? '' : ' src'}`,
        foundIn: manage,
      };
    return findDiscovery(root);
  },

  recognises(invocation) {
    const [name = '', ...args] = pythonCommand(invocation);
    return name === 'unittest' || (DJANGO.test(name) && args[0] === 'test');
  },

  launch: (run) =>
    launchPython(run, { name: 'unittest', variable: 'PROOFLOOP_UNITTEST', setupFault }),

  harnessFiles(_root, { args, folder }) {
    const modules = args.flatMap(
      (arg, index) =>
        /^--(?:settings|testrunner)[= ]([\w.]+)/.exec(`${arg} ${args[index + 1] ?? ''}`)?.[1] ?? [],
    );
    const forTests = modules
      .filter((module) => /test/i.test(module))
      .map((module) => module.replace(/\.[A-Z]\w*$/, ''));
    return Promise.resolve(
      forTests.map((module) => posix.join(folder, `${module.replaceAll('.', '/')}.py`)),
    );
  },
};

/** Discovery does not enter a folder that is no package, so such a folder is named. */
async function findDiscovery(root: string): Promise<FoundCommand | undefined> {
  const foundIn = (await pythonTestFiles(root)).find((path) =>
    posix.basename(path).startsWith('test'),
  );
  if (foundIn === undefined) return undefined;
  const [top = '', ...below] = foundIn.split('/');
  const isReached = below.length === 0 || (await isFile(root, top, '__init__.py'));
  return {
    command: `${await pythonOf(root)} -m unittest discover${isReached ? '' : ` -s ${quoteArgument(top)}`}`,
    foundIn,
  };
}

function setupFault(output: string): string | undefined {
  if (/Couldn't import Django|No module named '?django'?$/m.test(output))
    return 'Django is not installed for this Python.';
  if (output.includes("Type 'yes' if you would like to try deleting the test database")) {
    return 'Django found a test database and asked whether to destroy it. Remove it, or add --keepdb or --noinput to the test command.';
  }
  return undefined;
}
