import { hookedRunner } from '../javascript/hooked-runner';
import { configuredFiles, optionFiles } from '../javascript/setup-files';

const CONFIGURATION = ['js', 'cjs', 'mjs', 'json', 'jsonc', 'yaml', 'yml'].map(
  (extension) => `.mocharc.${extension}`,
);

export const mocha = hookedRunner({
  name: 'mocha',
  watchFlags: ['-w'],
  recognises: ({ program }) => /^(_?mocha|ts-mocha)$/.test(program),
  async harnessFiles(root, invocation) {
    const named = await optionFiles(root, invocation, /^--(config|opts)$/);
    const configured = await configuredFiles(root, invocation, {
      files: [...CONFIGURATION, 'test/mocha.opts'],
      named,
      manifestKey: 'mocha',
      settings: ['require', 'file', 'import', 'loader'],
    });
    return [...configured, ...(await optionFiles(root, invocation, /^--(file|reporter|ui)$/))];
  },
});
