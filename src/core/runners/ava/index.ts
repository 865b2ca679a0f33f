import { hookedRunner } from '../javascript/hooked-runner';
import { type Configuration, configuredFiles } from '../javascript/setup-files';

const CONFIGURATION: Configuration = {
  files: ['ava.config.js', 'ava.config.cjs', 'ava.config.mjs'],
  option: /^--config$/,
  manifestKey: 'ava',
  keys: ['require'],
};

export const ava = hookedRunner({
  name: 'ava',
  recognises: ({ program, args }) => program === 'ava' && args[0] !== 'reset-cache',
  harnessFiles: (root, invocation) => configuredFiles(root, invocation, CONFIGURATION),
});
