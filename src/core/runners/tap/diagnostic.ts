import { inspect } from 'node:util';
import type { Result } from 'tap-parser';
import * as z from 'zod';
import type { Thrown } from '../javascript/records';

const LONGEST_VALUE = 2000;

const text = z.string().optional().catch(undefined);
const count = z.number().optional().catch(undefined);
/** Each has two names, as node-tap renamed them. */
const placeSchema = z.object({
  fileName: text,
  file: text,
  lineNumber: count,
  line: count,
  columnNumber: count,
  column: count,
});
const diagnosticSchema = z.looseObject({
  message: text,
  error: text,
  type: text,
  name: text,
  stack: text,
  diff: text,
  at: placeSchema.optional().catch(undefined),
});
type Diagnostic = z.infer<typeof diagnosticSchema>;

/** What the YAML block below a failed test point says. */
export function thrownOf(result: Result): Thrown {
  const diagnostic = diagnosticSchema.safeParse(result.diag).data ?? {};
  const { type, name, message, error, diff } = diagnostic;
  const errorName = [type, name].find((each) => each?.endsWith('Error')) ?? 'AssertionError';
  const details = [message, error, diff].filter((detail) => detail);
  return {
    message: [`${errorName}: ${result.name}`, ...details].join('\n'),
    stack: stackOf(diagnostic),
    ...valuesOf(diagnostic),
  };
}

function stackOf({ stack, at }: Diagnostic): string {
  if (stack) return stack.split('\n').map(asFrame).join('\n');
  if (!at) return '';
  const file = at.fileName ?? at.file;
  const line = at.lineNumber ?? at.line;
  const column = at.columnNumber ?? at.column ?? 0;
  return `at ${file}:${line}:${column}`;
}

/** node-tap writes frames without "at". */
function asFrame(line: string): string {
  return line.trimStart().startsWith('at ') ? line : `at ${line.trim()}`;
}

function valuesOf(diagnostic: Diagnostic): Pick<Thrown, 'actual' | 'expected'> {
  if ('found' in diagnostic || 'wanted' in diagnostic) {
    return { actual: show(diagnostic.found), expected: show(diagnostic.wanted) };
  }
  if ('actual' in diagnostic || 'expected' in diagnostic) {
    return { actual: show(diagnostic.actual), expected: show(diagnostic.expected) };
  }
  return {};
}

function show(value: unknown): string {
  return inspect(value, { depth: 4, breakLength: Infinity }).slice(0, LONGEST_VALUE);
}
