import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { TestFailure } from '../../domain/tests';
import { makeFailure, relativePath, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { isTestPath } from '../../project/roles';

const frameSchema = z.object({
  file: z.string(),
  line: z.number(),
  function: z.string(),
  code: z.string(),
  forwards: z.boolean().optional(),
});
const factsSchema = z.object({
  type: z.string(),
  message: z.string(),
  frames: z.array(frameSchema),
});
/** An exception as the hooks describe it. `during` is the one that an assertion was checking; `label` names a subtest. */
export const raisedSchema = factsSchema.extend({
  during: factsSchema.optional(),
  label: z.string().optional(),
});
export type Raised = z.infer<typeof raisedSchema>;
type Frame = z.infer<typeof frameSchema>;

const WRONG_ARGUMENTS =
  /unexpected keyword argument|takes (no|\d+|from \d+ to \d+) (positional |keyword )?arguments?|missing \d+ required|multiple values for|positional-only/;
/** The code under test gave back the wrong thing, and the test stumbled over it. */
const BUILT_IN_VALUE =
  /^'(NoneType|str|bytes|int|float|bool|list|tuple|dict|set|generator|coroutine)' object has no attribute/;
const SNAPSHOT_CHECK =
  /\bsnapshot\b(?!\()|\bsnapshot\((?:name|matcher|exclude|extension_class)|\b\w+_regression\.check|assertMatchSnapshot/;

/** One failure for all that a test raised: in its set-up, its subtests and its tear-down. */
export function failureOf(
  all: Raised[],
  testFile: string,
  roots: Roots,
  loading = false,
): TestFailure {
  const raised = all.map(fromText).map((one) => ({
    ...one,
    frames: ownFrames(one, roots),
    during: one.during && { ...one.during, frames: ownFrames(one.during, roots) },
  }));
  const kinds = raised.map((one) => kindOf(one, testFile));
  const kind = kinds.includes('failure') ? 'failure' : (kinds[0] ?? 'failure');
  const frames = raised[kinds.indexOf(kind)]?.frames ?? [];
  return makeFailure(
    {
      kind: loading ? 'load' : kind,
      message: raised
        .map(({ label, type, message }) =>
          [label, type && `${type}:`, message].filter(Boolean).join(' '),
        )
        .join('\n'),
      detail: frames
        .slice(-8)
        .map(({ file, line, code }) => `  ${file}:${line}: ${code}`)
        .join('\n'),
      location: frames.findLast(({ file }) => !file.startsWith('<')),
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
  const raised = fromText({ type: '', message: text, frames: [] });
  return raised.frames.length > 0
    ? kindOf({ ...raised, frames: ownFrames(raised, roots) }, testFile)
    : undefined;
}

/** The top-level module whose absence this is about. */
export function missingModule(raised: Raised): string | undefined {
  const { type, message } = fromText(raised);
  return type === 'ModuleNotFoundError' ? /^No module named '(\w+)'/.exec(message)?.[1] : undefined;
}

/** unittest gives load errors and doctest failures as printed tracebacks. */
function fromText(raised: Raised): Raised {
  if (raised.type !== '' && !raised.message.includes('Exception raised:')) return raised;
  const printed = raised.message.matchAll(
    /^ *File "(.+)", line (\d+)(?:, in (.+))?(?:\n {4,}(\S.*))?|^(\S.*\.py):(\d+): /gm,
  );
  const frames = [...printed].map((match) => ({
    file: match[1] ?? match[5] ?? '',
    line: Number(match[2] ?? match[6]),
    function: match[3] ?? '',
    code: match[4] ?? '',
  }));
  const last = [
    ...raised.message.matchAll(/^(?:E)? *(?:\w+\.)*(\w*(?:Error|Exception)): (.*)/gm),
  ].at(-1);
  return last ? { ...raised, type: last[1] ?? '', message: last[2] ?? '', frames } : raised;
}

/** The project's frames, with relative paths. A library between the test and the error, such as mock, changes nothing. */
function ownFrames({ frames }: Raised, { root }: Roots): Frame[] {
  return frames
    .map((frame) =>
      isAbsolute(frame.file) ? { ...frame, file: relativePath(root, frame.file) } : frame,
    )
    .filter(({ file }) =>
      file.startsWith('<')
        ? file.startsWith('<doctest')
        : isInside(file) && !/(^|\/)(site|dist)-packages\//.test(file),
    );
}

function kindOf(raised: Raised, testFile: string): TestFailure['kind'] {
  const { type, frames, during } = raised;
  if (
    /^(SyntaxError|IndentationError|TabError|FixtureLookupError)$/.test(type) &&
    (type === 'FixtureLookupError' || frames.at(-1)?.function === '')
  )
    return 'load';
  if (
    reachesForMissingSymbol(raised, testFile) ||
    (during && reachesForMissingSymbol(during, testFile))
  )
    return 'missing-symbol';
  return type === 'AssertionError' &&
    SNAPSHOT_CHECK.test(frames.at(-1)?.code.replace(/\.snapshot\b|(["']).*\1/g, '') ?? '') &&
    comparesStored(raised)
    ? 'snapshot'
    : 'failure';
}

/** A variable of the project's own may be called `snapshot` too; the plugins leave their mark in the message or the call. */
function comparesStored({ message, frames }: Raised): boolean {
  return (
    /snapshot|\[- |\[\+ |FILES DIFFER/i.test(message) ||
    /assert_match|\.check\(|assertMatchSnapshot/.test(frames.at(-1)?.code ?? '')
  );
}

function reachesForMissingSymbol({ type, message, frames }: Raised, testFile: string): boolean {
  const endsInTest = (passesOn: (frame: Frame) => boolean): boolean => {
    const last = frames.findLast((frame) => !passesOn(frame));
    // A doctest's file is source, and its own frames are the ones named <doctest>.
    const isDoctest = frames.some(({ file }) => file.startsWith('<doctest'));
    return (
      !last ||
      last.file.startsWith('<doctest') ||
      (last.file === testFile && !isDoctest) ||
      isTestPath(last.file)
    );
  };
  switch (type) {
    case 'AttributeError':
      return (
        !BUILT_IN_VALUE.test(message) &&
        endsInTest((frame) => /^__getattr(ibute)?__$/.test(frame.function))
      );
    case 'TypeError':
      return WRONG_ARGUMENTS.test(message) && endsInTest((frame) => frame.forwards === true);
    case 'ImportError':
    case 'ModuleNotFoundError':
    case 'NameError':
      return endsInTest(() => false);
    case 'AssertionError':
      return (
        /\b(assert |assertTrue\()(hasattr\(|callable\(getattr\()|\bassertHasAttr\(/.test(
          frames.at(-1)?.code ?? '',
        ) && endsInTest(() => false)
      );
    default:
      return false;
  }
}
