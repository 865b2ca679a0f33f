import { hookedRunner } from '../javascript/hooked-runner';
import { optionFiles } from '../javascript/setup-files';

export const nodeTest = hookedRunner({
  name: 'node:test',
  recognises: ({ program, args }) =>
    /^(node|tsx|ts-node|babel-node)$/.test(program) && args.includes('--test'),
  harnessFiles: (root, invocation) =>
    optionFiles(root, invocation, /^--test-(global-setup|reporter)$/),
});
