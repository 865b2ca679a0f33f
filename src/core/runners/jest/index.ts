import { hookedRunner } from '../javascript/hooked-runner';
import { type Configuration, configuredFiles, optionFiles } from '../javascript/setup-files';
import { withExpectedFailures } from './expected-failures';
import { readJestResults } from './results';

const EXTENSIONS = ['js', 'ts', 'mjs', 'cjs', 'mts', 'cts', 'json'];
const CONFIGURATION: Configuration = {
  files: EXTENSIONS.map((extension) => `jest.config.${extension}`),
  option: /^(-c|--config)$/,
  manifestKey: 'jest',
  keys: [
    'setupFiles',
    'setupFilesAfterEnv',
    'globalSetup',
    'globalTeardown',
    'testEnvironment',
    'testSequencer',
    'resolver',
    'snapshotSerializers',
    'preset',
  ],
};
/** Each setting is an option too. */
const FILE_OPTION = new RegExp(`^--(${CONFIGURATION.keys.join('|')})$`);

export const jest = hookedRunner({
  name: 'jest',
  recognises: ({ program, args }) =>
    program === 'jest' || (program === 'react-scripts' && args.includes('test')),
  readNative: (text, _file, roots) => withExpectedFailures(readJestResults(text, roots), roots),
  harnessFiles: async (root, invocation) => [
    ...(await configuredFiles(root, invocation, CONFIGURATION)),
    ...(await optionFiles(root, invocation, FILE_OPTION)),
  ],
});
