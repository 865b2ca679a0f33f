import type { TestFailure } from '../../domain/tests';
import { relativePath, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { kindOfTraceback } from '../python/failures';
import { isTestPath } from '../../project';
import type { JunitProblem } from './cases';

const LOAD =
  /^collection failure|Test suite failed to run|Unresolved compilation problem|\[(build|setup) failed\]|fixture '\w+' not found/;
const SNAPSHOT =
  /toMatch(File)?Snapshot|Snapshot (name: )?`|does not match (the )?snapshot|Failed Approval/;
const MISSING_SYMBOL = new RegExp(
  [
    'is not (a function|a constructor|defined)|does not provide an export|Cannot find (module|package)',
    'NoSuch(Method|Field)(Error|Exception)|ClassNotFoundException|NoClassDefFoundError|MissingMethodException',
    "(?<!'NoneType' object )has no attribute|cannot import name|No module named|unexpected keyword argument",
    'undefined method .\\w+.? for (?!nil)|uninitialized constant|Call to undefined',
  ].join('|'),
);

/** A line of a stack trace, as Node or Vitest prints it. */
const JAVASCRIPT_FRAME = /^[ \t]*(?:at (?:[^(\n]*\()?|❯ (?:\S+ )?)(.+?\.[cm]?[jt]sx?):\d+/gm;
const LONGEST_STACK = 8000;

/**
 * A report has only text to go by. Where it does not show who reached for a missing name, the
 * failure is taken to prove nothing.
 */
export function kindOfProblem(
  { type, message, text }: JunitProblem,
  testFile: string,
  roots: Roots,
): TestFailure['kind'] {
  const opening = `${message}\n${type}\n${text}`.slice(0, 2000);
  if (LOAD.test(opening)) return 'load';
  if (SNAPSHOT.test(opening)) return 'snapshot';
  const ofPython = kindOfTraceback(text.slice(-LONGEST_STACK), testFile, roots);
  if (ofPython) return ofPython;
  if (!MISSING_SYMBOL.test(opening)) return 'failure';

  const thrownIn = innermostOwnFile(text, roots);
  const isSource = thrownIn !== undefined && thrownIn !== testFile && !isTestPath(thrownIn);
  return isSource ? 'failure' : 'missing-symbol';
}

function innermostOwnFile(stack: string, { root }: Roots): string | undefined {
  const frames = [...stack.slice(0, LONGEST_STACK).matchAll(JAVASCRIPT_FRAME)];
  return frames
    .map(([, file = '']) => relativePath(root, file))
    .find((file) => isInside(file) && !file.includes('node_modules/'));
}
