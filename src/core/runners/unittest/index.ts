import { posix } from 'node:path';
import { quoteArgument } from '../../process';
import { type FoundCommand, isFile, pythonOf } from '../../project';
import { firstExisting, pythonTestFiles } from '../python/find-command';
import { pythonCommand } from '../python/command';
import { launchPython } from '../python/launch';
import type { Runner } from '../runner';

const DJANGO_PROGRAMS = ['manage.py', 'django', 'django-admin', 'django-admin.py'];
const MODULE_OPTION = /^--(?:settings|testrunner)[= ]([\w.]+)/;
const CLASS_SUFFIX = /\.[A-Z]\w*$/;
const DJANGO_MISSING = /Couldn't import Django|No module named '?django'?$/m;
const DATABASE_QUESTION = "Type 'yes' if you would like to try deleting the test database";

/** Django's runner is unittest's with a database around it, so one hook serves both. */
export const unittest: Runner = {
  name: 'unittest',

  findCommand: async (root) => (await findDjango(root)) ?? findDiscovery(root),

  recognises(invocation) {
    const [name = '', subcommand] = pythonCommand(invocation);
    return name === 'unittest' || (DJANGO_PROGRAMS.includes(name) && subcommand === 'test');
  },

  // Django would find its test database left behind, and ask whether to destroy it.
  mustFinish: (invocation) => DJANGO_PROGRAMS.includes(pythonCommand(invocation)[0] ?? ''),

  launch: (request) =>
    launchPython(request, { name: 'unittest', variable: 'PROOFLOOP_UNITTEST', setupFault }),

  harnessFiles(_root, { args, folder }) {
    const withNextWord = args.map((arg, index) => `${arg} ${args[index + 1] ?? ''}`);
    const modules = withNextWord.flatMap((text) => MODULE_OPTION.exec(text)?.[1] ?? []);
    // Other settings are the product's own, where a fix may lie.
    const forTests = modules.filter((module) => module.toLowerCase().includes('test'));
    return Promise.resolve(forTests.map((module) => posix.join(folder, fileOfModule(module))));
  },
};

function fileOfModule(dottedName: string): string {
  return `${dottedName.replace(CLASS_SUFFIX, '').replaceAll('.', '/')}.py`;
}

async function findDjango(root: string): Promise<FoundCommand | undefined> {
  const foundIn = await firstExisting(root, ['manage.py', 'src/manage.py']);
  if (foundIn === undefined) return undefined;
  const command = `${await pythonOf(root)} ${foundIn} test`;
  return { command: foundIn === 'manage.py' ? command : `${command} src`, foundIn };
}

async function findDiscovery(root: string): Promise<FoundCommand | undefined> {
  const files = await pythonTestFiles(root);
  const foundIn = files.find((path) => posix.basename(path).startsWith('test'));
  if (foundIn === undefined) return undefined;

  const command = `${await pythonOf(root)} -m unittest discover`;
  // Discovery does not enter a folder that is no package, so such a folder is named.
  const [top = '', ...below] = foundIn.split('/');
  const isReached = below.length === 0 || (await isFile(root, top, '__init__.py'));
  return { command: isReached ? command : `${command} -s ${quoteArgument(top)}`, foundIn };
}

function setupFault(output: string): string | undefined {
  if (DJANGO_MISSING.test(output)) return 'Django is not installed for this Python.';
  if (output.includes(DATABASE_QUESTION)) {
    return 'Django found a test database and asked whether to destroy it. Remove it, or add --keepdb or --noinput to the test command.';
  }
  return undefined;
}
