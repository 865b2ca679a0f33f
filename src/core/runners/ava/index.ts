import { hookedRunner } from '../javascript/hooked-runner';
import { configuredFiles, optionFiles } from '../javascript/setup-files';

const CONFIGURATION = ['js', 'cjs', 'mjs'].map((extension) => `ava.config.${extension}`);

export const ava = hookedRunner({
  name: 'ava',
  recognises: ({ program, args }) => program === 'ava' && args[0] !== 'reset-cache',
  async harnessFiles(root, invocation) {
    const named = await optionFiles(root, invocation, /^--config$/);
    return configuredFiles(root, invocation, {
      files: CONFIGURATION,
      named,
      manifestKey: 'ava',
      settings: ['require'],
    });
  },
});
