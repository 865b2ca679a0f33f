import { hookedRunner } from '../javascript/hooked-runner';
import { optionFiles } from '../javascript/setup-files';

const PROGRAMS = ['node', 'tsx', 'ts-node', 'babel-node'];
const FILE_OPTION = /^--test-(global-setup|reporter)$/;

export const nodeTest = hookedRunner({
  name: 'node:test',
  recognises: ({ program, args }) => PROGRAMS.includes(program) && args.includes('--test'),
  harnessFiles: (root, invocation) => optionFiles(root, invocation, FILE_OPTION),
  wording: { snapshot: [/Cannot read snapshot file/, /Snapshot '.*' not found/] },
});
