import { hasArgument } from './arguments';
import { IGNORE_TYPE_ERRORS } from './protocol';
import type { TestProcess } from './test-process';

export const COMPILER = /\/typescript\/(bin\/tsc|lib\/tsc\.js)$/;
const ERRORS_WITHOUT_OUTPUT = 1;
const ERRORS_WITH_OUTPUT = 2;

/** `tsc && node --test` stops at a type error, although tsc has written all of its output. */
export function ignoreTypeErrors({ entry }: TestProcess): void {
  if (!process.env[IGNORE_TYPE_ERRORS]) return;
  process.env.TS_NODE_LOG_ERROR = 'true';
  if (!COMPILER.test(entry)) return;
  const writesNothing = hasArgument(/^--noEmit$/i);
  process.on('exit', (code) => {
    const isOnlyChecked = code === ERRORS_WITHOUT_OUTPUT && writesNothing;
    if (code === ERRORS_WITH_OUTPUT || isOnlyChecked) process.exitCode = 0;
  });
}
