import type { RunnerSetup, RunnerRequest, Runner, RunnerResult } from '../runner';
import { FailureReader } from '../javascript/failure-reader';
import { addFindings, hookedRunner } from '../javascript/hooked-runner';
import { nodePlatform } from '../javascript/platform';
import { optionFiles } from '../javascript/setup-files';
import { readTap, splitTapDocuments, TAP_CHARACTERS } from './tap-text';

/** node-tap, whose files each print TAP from a process of their own. */
export const tap = hookedRunner({
  name: 'tap',
  recognises: ({ program, args }) =>
    program === 'tap' && !/^(report|build|plugin|config|list|versions?)$/.test(args[0] ?? ''),
  readNative: (text, file) => readTap(text, file),
  harnessFiles: (root, invocation) => optionFiles(root, invocation, /^--(before|after|rcfile)$/),
});

/** Any other program that prints TAP. */
export const plainTap: Runner = {
  name: 'TAP',
  platform: nodePlatform,
  lastResort: true,
  recognises: ({ program }) => program === 'bats',
  launch: (run) => Promise.resolve(run.junit ? undefined : listenForTap(run)),
};

function listenForTap(run: RunnerRequest): RunnerSetup {
  const printed: string[] = [];
  let characters = 0;
  return {
    onStdout(text) {
      if (characters <= TAP_CHARACTERS) printed.push(text);
      characters += text.length;
    },
    async read() {
      const documents = splitTapDocuments(printed.join(''));
      const result: RunnerResult = {
        tests: [],
        errors: [],
        starts: documents.length,
        isolatesFiles: false,
      };
      if (documents.length > 0 && characters > TAP_CHARACTERS)
        return { ...result, gap: 'The TAP output is too long to read.' };
      const failures = new FailureReader(run);
      for (const document of documents)
        await addFindings(result, await readTap(document, ''), failures, run.root);
      return result;
    },
  };
}
