import { hookedRunner } from '../javascript/hooked-runner';
import { configuredFiles, optionFiles } from '../javascript/setup-files';

const configurationOf = (tool: string): string[] =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`);

export const vitest = hookedRunner({
  name: 'vitest',
  watchFlags: ['-w'],
  recognises: ({ program, args }) =>
    program === 'vitest' && !/^(list|bench|init)$/.test(args[0] ?? ''),
  async harnessFiles(root, invocation) {
    const named = await optionFiles(root, invocation, /^(-c|--config|--workspace)$/);
    // A vite.config with no `test` section only builds the product.
    const files = [...configurationOf('vitest'), ...configurationOf('vite')];
    return configuredFiles(root, invocation, {
      files,
      named,
      mustHold: { 'vite.config': /\btest\s*:/ },
      settings: ['setupFiles', 'globalSetup', 'snapshotSerializers'],
    });
  },
});
