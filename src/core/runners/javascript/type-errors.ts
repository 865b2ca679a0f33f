import type { TestReport } from '../../domain/tests';
import { makeFailure, relativePath, type Roots, shortLines } from '../failures';

const MOST_ERRORS = 20;
/** tsc writes `a.ts(3,1): error ...`, or `a.ts:3:1 - error ...` under `--pretty`. */
const TYPE_ERROR = /^(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) (error TS\d+: .*)/;

export function typeErrors(output: string, roots: Roots): TestReport['errors'] {
  const errors: TestReport['errors'] = [];
  for (const text of shortLines(output)) {
    const [, path, plainLine, prettyLine, message] = TYPE_ERROR.exec(text) ?? [];
    if (!path || !message) continue;
    const file = relativePath(roots.root, path);
    const location = { file, line: Number(plainLine ?? prettyLine) };
    errors.push({ file, failure: makeFailure({ kind: 'load', message, location }, roots) });
    if (errors.length === MOST_ERRORS) break;
  }
  return errors;
}
