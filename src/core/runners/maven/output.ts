// What Maven's console output says that Surefire's reports do not.
import { makeFailure, relativePath, type Roots } from '../failures';
import type { RunnerResult } from '../runner';

const LOG_LINE = /^\[(ERROR|INFO)\] /m;
/** `file:[line,column] message`, and the line after it that names a symbol. */
const COMPILE_ERROR =
  /^\[ERROR\] (\S.{0,500}?\.(?:java|kt)):\s?[[(](\d+),\s?\d+[\])] (.*)(\n {2}symbol:.*)?/gm;
const MISSING_SYMBOL = /cannot find symbol|cannot be applied to/;
const FORK_ENDED =
  /forked VM terminated|timeout (or other error )?in the fork|error in the forked process/i;
const SKIPPED_MODULE = /^\[INFO\] .* SKIPPED$/m;
const BUILD_FAILED =
  /^\[ERROR\] (Failed to execute goal|The build could not read|Some problems were)(?!.*There are test failures)/m;
const FATAL_LINE =
  /^(\[ERROR\] (Failed to execute|Plugin |\s+Non-resolvable)|The JAVA_HOME|Error: JAVA_HOME)/;
const NOT_INSTALLED =
  /Could not resolve dependencies|could not be resolved|Non-resolvable parent POM|JAVA_HOME (environment variable )?is not|No compiler is provided|invalid target release|release version \d+ not supported/;

const MOST_COMPILE_ERRORS = 20;

export function hasStarted(output: string): boolean {
  return LOG_LINE.test(output);
}

export function compileErrors(output: string, roots: Roots): RunnerResult['errors'] {
  // Maven repeats each error in its summary.
  const byLocation = new Map<string, RunnerResult['errors'][number]>();
  for (const [, path = '', line, text = '', symbol = ''] of output.matchAll(COMPILE_ERROR)) {
    if (byLocation.size === MOST_COMPILE_ERRORS) break;
    const key = `${path}:${line}`;
    if (byLocation.has(key)) continue;
    const file = relativePath(roots.root, path);
    const lacksSymbol = file.includes('src/test/') && MISSING_SYMBOL.test(text);
    const kind = lacksSymbol ? 'missing-symbol' : 'load';
    const location = { file, line: Number(line) };
    const failure = makeFailure({ kind, message: text + symbol, location }, roots);
    byLocation.set(key, { file, failure });
  }
  return [...byLocation.values()];
}

export function earlyStop(output: string): string | undefined {
  if (FORK_ENDED.test(output)) return "Maven's test process ended before it had run all tests.";
  if (SKIPPED_MODULE.test(output)) return 'Maven skipped modules after a failure.';
  if (BUILD_FAILED.test(output)) return "Maven's build failed before all tests had run.";
  return undefined;
}

export function setupFault(output: string): string | undefined {
  const line = output.split('\n').find((text) => FATAL_LINE.test(text) && NOT_INSTALLED.test(text));
  if (line === undefined) return undefined;
  const reason = line.replace('[ERROR] ', '').slice(0, 400);
  return `Maven lacks something that the project needs: ${reason}`;
}
