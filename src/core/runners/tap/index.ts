import { FailureReader } from '../javascript/failure-reader';
import { addFindings, hookedRunner } from '../javascript/hooked-runner';
import { nodePlatform } from '../javascript/platform';
import { type Configuration, configuredFiles, optionFiles } from '../javascript/setup-files';
import type { Runner, RunnerRequest, RunnerResult, RunnerSetup } from '../runner';
import { splitTapDocuments } from './documents';
import { readTap, TAP_CHARACTERS } from './tap-text';

const OTHER_COMMANDS = ['report', 'build', 'plugin', 'config', 'list', 'version', 'versions'];
const CONFIGURATION: Configuration = {
  files: ['.taprc'],
  option: /^--rcfile$/,
  manifestKey: 'tap',
  keys: ['before', 'after'],
};
const FILE_OPTION = /^--(before|after)$/;

/** node-tap, whose files each print TAP from a process of their own. */
export const tap = hookedRunner({
  name: 'tap',
  recognises: ({ program, args }) => program === 'tap' && !OTHER_COMMANDS.includes(args[0] ?? ''),
  readNative: (text, file) => readTap(text, file),
  harnessFiles: async (root, invocation) => [
    ...(await configuredFiles(root, invocation, CONFIGURATION)),
    ...(await optionFiles(root, invocation, FILE_OPTION)),
  ],
});

/** Any other program that prints TAP. */
export const plainTap: Runner = {
  name: 'TAP',
  platform: nodePlatform,
  lastResort: true,
  recognises: ({ program }) => program === 'bats',
  launch: (request) => Promise.resolve(request.junit ? undefined : listenForTap(request)),
};

function listenForTap(request: RunnerRequest): RunnerSetup {
  let output = '';
  return {
    onStdout(text) {
      if (output.length <= TAP_CHARACTERS) output += text;
    },
    read: () => readOutput(output, request),
  };
}

async function readOutput(output: string, request: RunnerRequest): Promise<RunnerResult> {
  const documents = splitTapDocuments(output);
  const starts = documents.length;
  const result: RunnerResult = { tests: [], errors: [], starts, isolatesFiles: false };
  if (starts > 0 && output.length > TAP_CHARACTERS) {
    return { ...result, gap: 'The TAP output is too long to read.' };
  }
  const failures = new FailureReader(request);
  for (const document of documents) {
    await addFindings(result, await readTap(document, ''), failures, request.root);
  }
  return result;
}
