import type { TestFailure } from '../../domain/tests';
import { isTestPath } from '../../project';
import { makeFailure, type Roots } from '../failures';
import {
  type Frame,
  isDoctestFrame,
  type Raised,
  withOwnFrames,
  withPrintedTraceback,
} from './exceptions';

const SYNTAX_ERRORS = ['SyntaxError', 'IndentationError', 'TabError'];
const ATTRIBUTE_HOOKS = ['__getattr__', '__getattribute__'];
const MOST_FRAMES = 8;

// These read the message of an exception.
const WRONG_ARGUMENTS =
  /unexpected keyword argument|takes (no|\d+|from \d+ to \d+) (positional |keyword )?arguments?|missing \d+ required|multiple values for|positional-only/;
/** The code under test gave back the wrong thing, and the test stumbled over it. */
const BUILT_IN_VALUE =
  /^'(NoneType|str|bytes|int|float|bool|list|tuple|dict|set|generator|coroutine)' object has no attribute/;
const SNAPSHOT_MESSAGE = /snapshot|\[- |\[\+ |FILES DIFFER/i;

// These read the one line of code that a traceback shows, which need not be a whole statement.
const ASSERTS_ATTRIBUTE =
  /\b(assert |assertTrue\()(hasattr\(|callable\(getattr\()|\bassertHasAttr\(/;
const SNAPSHOT_FIXTURE =
  /\bsnapshot\b(?!\()|\bsnapshot\((?:name|matcher|exclude|extension_class)|\b\w+_regression\.check|assertMatchSnapshot/;
const SNAPSHOT_CALL = /assert_match|\.check\(|assertMatchSnapshot/;
const SNAPSHOT_ATTRIBUTE_OR_STRING = /\.snapshot\b|(["']).*\1/g;

/** One failure for all that a test raised: in its set-up, its subtests and its tear-down. */
export function failureOf(all: Raised[], testFile: string, roots: Roots): TestFailure {
  const raised = all.map((one) => withOwnFrames(withPrintedTraceback(one), roots));
  const deciding = raised.find((one) => kindOf(one, testFile) === 'failure') ?? raised[0];
  const frames = deciding?.frames ?? [];
  const stack = frames.map(({ file, line, code }) => `  ${file}:${line}: ${code}`);
  return makeFailure(
    {
      kind: deciding ? kindOf(deciding, testFile) : 'failure',
      message: raised.map(headline).join('\n'),
      detail: stack.slice(-MOST_FRAMES).join('\n'),
      location: frames.findLast((frame) => !isDoctestFrame(frame)),
    },
    roots,
  );
}

/** The kind of a failure of which only the printed traceback is known. */
export function kindOfTraceback(
  text: string,
  testFile: string,
  roots: Roots,
): TestFailure['kind'] | undefined {
  const raised = withPrintedTraceback({ type: '', message: text, frames: [] });
  if (raised.frames.length === 0) return undefined;
  return kindOf(withOwnFrames(raised, roots), testFile);
}

function headline({ label = '', type, message }: Raised): string {
  const prefix = type === '' ? '' : `${type}:`;
  return [label, prefix, message].filter((part) => part !== '').join(' ');
}

function kindOf(raised: Raised, testFile: string): TestFailure['kind'] {
  if (failedToLoad(raised)) return 'load';
  if (reachesForMissingSymbol(raised, testFile)) return 'missing-symbol';
  if (raised.during && reachesForMissingSymbol(raised.during, testFile)) return 'missing-symbol';
  return comparesSnapshot(raised) ? 'snapshot' : 'failure';
}

function failedToLoad({ type, frames }: Raised): boolean {
  if (type === 'FixtureLookupError') return true;
  // The frame of a file that does not compile has no function.
  return SYNTAX_ERRORS.includes(type) && frames.at(-1)?.function === '';
}

function comparesSnapshot({ type, message, frames }: Raised): boolean {
  if (type !== 'AssertionError') return false;
  const code = frames.at(-1)?.code ?? '';
  if (!SNAPSHOT_FIXTURE.test(code.replace(SNAPSHOT_ATTRIBUTE_OR_STRING, ''))) return false;
  // The project's own variable may be called `snapshot` too. The plugins leave a further mark.
  return SNAPSHOT_MESSAGE.test(message) || SNAPSHOT_CALL.test(code);
}

function reachesForMissingSymbol({ type, message, frames }: Raised, testFile: string): boolean {
  switch (type) {
    case 'AttributeError': {
      const callers = frames.filter((frame) => !ATTRIBUTE_HOOKS.includes(frame.function));
      return !BUILT_IN_VALUE.test(message) && endsInTest(callers, testFile);
    }
    case 'TypeError': {
      const callers = frames.filter(({ forwards }) => !forwards);
      return WRONG_ARGUMENTS.test(message) && endsInTest(callers, testFile);
    }
    case 'ImportError':
    case 'ModuleNotFoundError':
    case 'NameError':
      return endsInTest(frames, testFile);
    case 'AssertionError':
      return ASSERTS_ATTRIBUTE.test(frames.at(-1)?.code ?? '') && endsInTest(frames, testFile);
    default:
      return false;
  }
}

function endsInTest(frames: Frame[], testFile: string): boolean {
  const last = frames.at(-1);
  if (!last || isDoctestFrame(last) || isTestPath(last.file)) return true;
  // A doctest's file is source, and only the frames named <doctest> are the test's own.
  return last.file === testFile && !frames.some(isDoctestFrame);
}
