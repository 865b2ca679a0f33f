import { posix } from 'node:path';
import { hookedRunner } from '../javascript/hooked-runner';
import { type Configuration, configuredFiles } from '../javascript/setup-files';

const OTHER_COMMANDS = ['list', 'bench', 'init'];
const EXTENSIONS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const CONFIGURATION: Configuration = {
  files: [
    ...EXTENSIONS.map((extension) => `vitest.config.${extension}`),
    ...EXTENSIONS.map((extension) => `vite.config.${extension}`),
  ],
  option: /^(-c|--config|--workspace)$/,
  keys: ['setupFiles', 'globalSetup', 'snapshotSerializers'],
  applies(path, settings) {
    // A vite.config with no `test` section only builds the product.
    const isVites = posix.basename(path).startsWith('vite.config');
    return !isVites || settings.mayHave('test');
  },
};

export const vitest = hookedRunner({
  name: 'vitest',
  watchFlags: ['-w'],
  recognises: ({ program, args }) =>
    program === 'vitest' && !OTHER_COMMANDS.includes(args[0] ?? ''),
  harnessFiles: (root, invocation) => configuredFiles(root, invocation, CONFIGURATION),
  wording: {
    noModule: [/Failed to (resolve import|load url)/],
    missingSymbol: [/No "\w+" export is defined/],
    snapshot: [/^(Error: )?Snapshot `.*` mismatched/],
  },
});
