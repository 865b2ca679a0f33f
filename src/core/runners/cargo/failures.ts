import { resolve } from 'node:path';
import type { TestFailure } from '../../domain/tests';
import { ancestorsOf, findAsync, isFile } from '../../project';
import { isInside } from '../../util/paths';
import { makeFailure, relativePath, type Roots } from '../failures';
import type { CaptureResult } from '../interception';

const NOT_INSTALLED =
  /^error: (failed to (download|get `|load source|fetch)|no matching package|linker `.*` not found|toolchain '.*' is not installed|rustup could not|rustc \S+ is not supported).*/m;
const MISSING_SYMBOL = /^error\[E0(061|412|422|425|432|433|560|599|603|609|616|624)\]/m;
const PANIC = /^thread '.*panicked at (.+):(\d+):\d+:?$/m;
const BACKTRACE = /^(?:note: run with `RUST_BACKTRACE|stack backtrace:)/m;
const EXCERPT_LINE_NUMBER = /^ *\d+ +\|/gm;
const SNAPSHOT_ASSERTION = /^snapshot assertion for /m;
const SNAPSHOT_FILE = /^Snapshot file: /m;
const ANY_ERROR = /^error/m;
const DIAGNOSTIC_START = /^(?=error|warning| {2,}Compiling )/m;
/** An error that is more than Cargo's closing remark. */
const ERROR_WITH_CAUSE = /^error(?!: (could not compile|aborting))/;
const DIAGNOSTIC_LOCATION = /^ *--> (.+):(\d+):\d+$/m;

const MOST_BUILD_ERRORS = 20;

/**
 * A path that Cargo printed, made relative to the root. Cargo starts from the top of its workspace,
 * which is the folder `from` or one above it.
 */
export async function locate(path: string, from: string, root: string): Promise<string> {
  const folders = ancestorsOf(from).filter((folder) => isInside(relativePath(root, folder)));
  const candidates = folders.reverse().map((folder) => resolve(folder, path));
  const inOwnFolder = candidates.filter((file) => isInside(relativePath(from, file)));
  const found = await findAsync([...inOwnFolder, ...candidates], isFile);
  return relativePath(root, found ?? resolve(from, path));
}

/** From what a failed test printed. */
export async function testFailure(
  output: string,
  fileAt: (path: string) => Promise<string>,
  roots: Roots,
): Promise<TestFailure> {
  const panic = PANIC.exec(output);
  const message = messageIn(panic ? output.slice(panic.index + panic[0].length) : output);
  if (output.includes("Couldn't compile the test")) {
    return makeFailure({ kind: kindOfCompileError(output), message }, roots);
  }
  const isSnapshot = SNAPSHOT_ASSERTION.test(message) && SNAPSHOT_FILE.test(output);
  const kind = isSnapshot ? 'snapshot' : 'failure';
  if (!panic) return makeFailure({ kind, message }, roots);

  const [, path = '', line] = panic;
  const file = await fileAt(path);
  const location = file && isInside(file) ? { file, line: Number(line) } : undefined;
  const detail = output.slice(0, panic.index).trim().slice(-1500);
  return makeFailure({ kind, message, detail, location }, roots);
}

function messageIn(text: string): string {
  const [beforeBacktrace = ''] = text.split(BACKTRACE);
  return beforeBacktrace.trim().replace(EXCERPT_LINE_NUMBER, ' |') || 'Failed with no message.';
}

function kindOfCompileError(text: string): TestFailure['kind'] {
  return MISSING_SYMBOL.test(text) ? 'missing-symbol' : 'load';
}

/** The result of a run in which no test binary started. */
export async function buildFailure(
  output: string,
  cwd: string,
  roots: Roots,
): Promise<CaptureResult> {
  if (!ANY_ERROR.test(output)) return { tests: [], errors: [] };
  const diagnostics = output
    .split(DIAGNOSTIC_START)
    .filter((text) => ERROR_WITH_CAUSE.test(text))
    .map((text) => text.trim());
  const distinct = [...new Set(diagnostics)].slice(0, MOST_BUILD_ERRORS);
  const lacking = NOT_INSTALLED.exec(output)?.[0].slice('error: '.length, 300);
  return {
    tests: [],
    errors: await Promise.all(distinct.map((text) => compileError(text, cwd, roots))),
    gap: 'cargo could not build the tests.',
    setupFault: lacking && `Cargo lacks something that the project needs: ${lacking}`,
  };
}

async function compileError(
  diagnostic: string,
  cwd: string,
  roots: Roots,
): Promise<CaptureResult['errors'][number]> {
  const [, path, line] = DIAGNOSTIC_LOCATION.exec(diagnostic) ?? [];
  const file = path === undefined ? '' : await locate(path, cwd, roots.root);
  const location = path === undefined ? undefined : { file, line: Number(line) };
  const [message = '', ...rest] = diagnostic.split('\n');
  const kind = kindOfCompileError(diagnostic);
  return {
    file,
    failure: makeFailure({ kind, message, detail: rest.join('\n'), location }, roots),
  };
}
