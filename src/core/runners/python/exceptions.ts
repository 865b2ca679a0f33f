import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { isInside } from '../../util/paths';
import { relativePath, type Roots } from '../failures';

const frameSchema = z.object({
  file: z.string(),
  line: z.number(),
  function: z.string(),
  code: z.string(),
  /** It only passes its arguments on, as a decorator's wrapper does. */
  forwards: z.boolean().optional(),
});
const factsSchema = z.object({
  type: z.string(),
  message: z.string(),
  frames: z.array(frameSchema),
});
/** An exception as the hooks describe it. */
export const raisedSchema = factsSchema.extend({
  /** The exception that an assertion was checking. */
  during: factsSchema.optional(),
  /** Names a subtest. */
  label: z.string().optional(),
});
export type Raised = z.infer<typeof raisedSchema>;
export type Frame = z.infer<typeof frameSchema>;

const MISSING_MODULE = /^No module named '(\w+)'/;
/** As Python prints a frame, with its line of code; or as pytest does, `file.py:3: `. */
const PRINTED_FRAME =
  /^ *File "(.+)", line (\d+)(?:, in (.+))?(?:\n {4,}(\S.*))?|^(\S.*\.py):(\d+): /gm;
const PRINTED_EXCEPTION = /^(?:E)? *(?:\w+\.)*(\w*(?:Error|Exception)): (.*)/gm;
const INSTALLED_FILE = /(^|\/)(site|dist)-packages\//;

/** The top-level modules whose absence these exceptions are about. */
export function missingModules(raised: Raised[]): string[] {
  return raised
    .map(withPrintedTraceback)
    .filter(({ type }) => type === 'ModuleNotFoundError')
    .flatMap(({ message }) => MISSING_MODULE.exec(message)?.[1] ?? []);
}

/** unittest gives load errors and doctest failures as printed tracebacks. */
export function withPrintedTraceback(raised: Raised): Raised {
  const isPrinted = raised.type === '' || raised.message.includes('Exception raised:');
  if (!isPrinted) return raised;
  const last = [...raised.message.matchAll(PRINTED_EXCEPTION)].at(-1);
  if (!last) return raised;
  const [, type = '', message = ''] = last;
  const frames = [...raised.message.matchAll(PRINTED_FRAME)].map(printedFrame);
  return { ...raised, type, message, frames };
}

function printedFrame(match: RegExpExecArray): Frame {
  const [, file, line, name = '', code = '', pytestFile = '', pytestLine] = match;
  return { file: file ?? pytestFile, line: Number(line ?? pytestLine), function: name, code };
}

/** Keeps the project's frames, with relative paths. A library in between, such as mock, goes. */
export function withOwnFrames(raised: Raised, roots: Roots): Raised {
  const frames = raised.frames
    .map((frame) => {
      const file = isAbsolute(frame.file) ? relativePath(roots.root, frame.file) : frame.file;
      return { ...frame, file };
    })
    .filter(isOwnFrame);
  return { ...raised, frames, during: raised.during && withOwnFrames(raised.during, roots) };
}

function isOwnFrame(frame: Frame): boolean {
  if (frame.file.startsWith('<')) return isDoctestFrame(frame);
  return isInside(frame.file) && !INSTALLED_FILE.test(frame.file);
}

export function isDoctestFrame({ file }: Frame): boolean {
  return file.startsWith('<doctest');
}
