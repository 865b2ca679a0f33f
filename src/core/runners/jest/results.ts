import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { relativePath, type Roots } from '../failures';
import type { ErrorRecord, Findings, TestRecord, Thrown } from '../javascript/records';

const MESSAGE_CHARACTERS = 50_000;
const FILE_ERROR_CHARACTERS = 16_000;
const FILE_ERROR_HEADING = 'Test suite failed to run';
const FILE_ERROR_INDENT = /^ {4}/gm;
const FRAME_ENDING = /(:\d+|<anonymous>)\)?$/;
const FRAME_ENDING_CHARACTERS = 30;
const SOURCE_EXCERPT = /^[ >\d]{1,12}\|/;

const testSchema = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failing: z.boolean().optional(),
  failureMessages: z.array(z.string()).nullish(),
  location: z.object({ line: z.number() }).nullish(),
});
const fileSchema = z.object({
  name: z.string(),
  status: z.string(),
  message: z.string(),
  assertionResults: z.array(testSchema),
});
const resultsSchema = z.object({
  wasInterrupted: z.boolean().optional(),
  testResults: z.array(fileSchema),
});
type JestTest = z.infer<typeof testSchema>;
type JestFile = z.infer<typeof fileSchema>;

export function readJestResults(text: string, { root }: Roots): Findings {
  const findings: Findings = { tests: [], errors: [] };
  const results = parseJsonAs(resultsSchema, text);
  if (!results) return { ...findings, gap: 'The results of jest are cut off or malformed.' };
  if (results.wasInterrupted) findings.gap = 'jest was interrupted.';
  for (const result of results.testResults) {
    const file = relativePath(root, result.name);
    for (const test of result.assertionResults) findings.tests.push(recordOf(test, file));
    const error = errorOfFile(result, file);
    if (error) findings.errors.push(error);
  }
  return findings;
}

function recordOf(test: JestTest, file: string): TestRecord {
  return {
    type: 'test',
    file,
    name: [...test.ancestorTitles, test.title].join(' '),
    line: test.location?.line,
    status: statusOf(test),
    thrown: test.failureMessages?.map(parseMessage),
  };
}

function statusOf({ status, failing }: JestTest): TestRecord['status'] {
  if (status === 'passed') return failing ? 'todo' : 'passed';
  return status === 'failed' || status === 'todo' ? status : 'skipped';
}

/** A failure of the file that none of its tests accounts for. */
function errorOfFile(result: JestFile, file: string): ErrorRecord | undefined {
  const { status, message, assertionResults: tests } = result;
  if (status !== 'failed') return undefined;
  const heading = message.indexOf(FILE_ERROR_HEADING);
  if (heading < 0 && tests.some((test) => test.status === 'failed')) return undefined;
  const start = Math.max(heading, 0);
  const text = message.slice(start, start + FILE_ERROR_CHARACTERS).replace(FILE_ERROR_INDENT, '');
  return { type: 'error', file, thrown: parseMessage(text), loading: tests.length === 0 };
}

/** jest gives one text: the message, sometimes an excerpt of the source, then the stack. */
function parseMessage(whole: string): Thrown {
  const lines = stripVTControlCharacters(whole.slice(0, MESSAGE_CHARACTERS)).split('\n');
  const message = lines.filter((line) => !isFrame(line) && !SOURCE_EXCERPT.test(line));
  return { message: message.join('\n').trim(), stack: lines.filter(isFrame).join('\n') };
}

function isFrame(line: string): boolean {
  const ending = line.slice(-FRAME_ENDING_CHARACTERS);
  return line.trimStart().startsWith('at ') && FRAME_ENDING.test(ending);
}
