import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { relativePath, type Roots } from '../failures';
import { parseJson } from '../../util/json';
import { hookedRunner } from '../javascript/hooked-runner';
import type { Findings, TestRecord, Thrown } from '../javascript/records';
import { configuredFiles, optionFiles } from '../javascript/setup-files';

const CONFIGURATION = ['js', 'ts', 'mjs', 'cjs', 'mts', 'cts', 'json'].map(
  (extension) => `jest.config.${extension}`,
);
const SETTINGS = [
  'setupFiles',
  'setupFilesAfterEnv',
  'globalSetup',
  'globalTeardown',
  'testEnvironment',
  'testSequencer',
  'resolver',
  'snapshotSerializers',
  'preset',
];
const STATUSES: Record<string, TestRecord['status']> = {
  passed: 'passed',
  failed: 'failed',
  todo: 'todo',
};

const resultsSchema = z.object({
  wasInterrupted: z.boolean().optional(),
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failing: z.boolean().optional(),
          failureMessages: z.array(z.string()).nullish(),
          location: z.object({ line: z.number() }).nullish(),
        }),
      ),
    }),
  ),
});

export const jest = hookedRunner({
  name: 'jest',
  recognises: ({ program, args }) =>
    program === 'jest' || (program === 'react-scripts' && args.includes('test')),
  readNative: (text, _file, roots) => readJestResults(text, roots),
  async harnessFiles(root, invocation) {
    const named = await optionFiles(root, invocation, /^(-c|--config)$/);
    const configured = await configuredFiles(root, invocation, {
      files: CONFIGURATION,
      named,
      manifestKey: 'jest',
      settings: SETTINGS,
    });
    return [
      ...configured,
      ...(await optionFiles(root, invocation, new RegExp(`^--(${SETTINGS.join('|')})$`))),
    ];
  },
});

export function readJestResults(text: string, { root }: Roots): Findings {
  const { data } = resultsSchema.safeParse(parseJson(text));
  if (!data) return { tests: [], errors: [], gap: 'The results of jest are cut off or malformed.' };
  const findings: Findings = {
    tests: [],
    errors: [],
    gap: data.wasInterrupted ? 'jest was interrupted.' : undefined,
  };
  for (const { name, status, message, assertionResults } of data.testResults) {
    const file = relativePath(root, name);
    for (const test of assertionResults) {
      findings.tests.push({
        type: 'test',
        file,
        name: [...test.ancestorTitles, test.title].join(' '),
        line: test.location?.line,
        status:
          test.failing && test.status === 'passed' ? 'todo' : (STATUSES[test.status] ?? 'skipped'),
        thrown: test.failureMessages?.map(partMessage),
      });
    }
    const ofFile = message.indexOf('Test suite failed to run');
    if (
      status === 'failed' &&
      (ofFile >= 0 || !assertionResults.some((test) => test.status === 'failed'))
    ) {
      const thrown = partMessage(
        message.slice(Math.max(ofFile, 0), Math.max(ofFile, 0) + 16_000).replace(/^ {4}/gm, ''),
      );
      findings.errors.push({ type: 'error', file, thrown, loading: assertionResults.length === 0 });
    }
  }
  return findings;
}

/** jest gives one text: the message, sometimes an excerpt of the source, then the stack. */
function partMessage(whole: string): Thrown {
  const lines = stripVTControlCharacters(whole.slice(0, 50_000)).split('\n');
  const isFrame = (line: string): boolean =>
    line.trimStart().startsWith('at ') && /(:\d+|<anonymous>)\)?$/.test(line.slice(-30));
  const isExcerpt = (line: string): boolean => /^[ >\d]{1,12}\|/.test(line);
  return {
    message: lines
      .filter((line) => !isFrame(line) && !isExcerpt(line))
      .join('\n')
      .trim(),
    stack: lines.filter(isFrame).join('\n'),
  };
}
