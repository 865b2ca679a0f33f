import { dirname, join, resolve } from 'node:path';
import type { TestFailure, TestResult } from '../../domain/tests';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import type { Capture, CaptureResult } from '../interception';
import { parseGoTest } from './arguments';
import { readGoEvents, type GoEvents, type GoPackageRun, type GoTest } from './events';
import { folderOfPackage, modulesAround } from './modules';
import { findTests, type PackageTests } from './test-files';

const NOT_INSTALLED =
  /^.*(dial tcp|module lookup disabled|toolchain not available|requires go >= |missing go\.sum entry|C compiler .* not found|: reading https?:).*$/m;
const MISSING_SYMBOL =
  /undefined|unknown field|(too many|not enough) arguments|assignment mismatch/;
const SNAPSHOT = /snapshot not (equal|found)|- Snapshot - \d|did not match the golden fixture/i;

const FAIL_FAST = /^--?failfast(=true)?$/;
const STACK_DUMP = /^(?:goroutine \d+ |\[signal |runtime stack:)/m;
const LOG_INDENT = /^ {4}/gm;
/** What `t.Error` puts before its message. */
const LOG_LOCATION = /^[ \t]*([^\s:]+\.go):(\d+): /m;
const STACK_FRAME = /^\t(.+\.go):(\d+)/gm;
const COMPILER_MESSAGE = /^(?:vet: )?(\S.{0,500}?\.go):(\d+):(?:\d+:)? .*/gm;

const MOST_FRAMES = 8;
const MOST_SUBTEST_FAILURES = 20;

interface PackageContext {
  run: GoPackageRun;
  folder: string;
  roots: Roots;
}

export async function parseGoOutput(capture: Capture, roots: Roots): Promise<CaptureResult> {
  const command = parseGoTest(capture.args);
  const cwd = resolve(capture.cwd, command?.folder ?? '');
  const events = readGoEvents(capture.output);
  const modules = await modulesAround(cwd);
  // Files that the command names one by one make a package with no import path.
  const namedFile = command?.patterns.find((pattern) => pattern.endsWith('.go'));
  const defaultFolder = namedFile === undefined ? cwd : dirname(resolve(cwd, namedFile));

  const results: CaptureResult[] = [];
  for (const run of events.packages) {
    const folder = folderOfPackage(run.importPath, modules) ?? defaultFolder;
    results.push(await packageResult({ run, folder, roots }));
  }
  const tests = results.flatMap((result) => result.tests);
  const ofBuild = events.buildFailed ? buildErrors(events, cwd, roots) : [];
  return {
    tests,
    errors: [...ofBuild, ...results.flatMap((result) => result.errors)],
    gap: results.find(({ gap }) => gap)?.gap ?? failFastGap(capture.args, tests),
    setupFault: setupFault(events),
  };
}

function failFastGap(args: string[], tests: TestResult[]): string | undefined {
  const stopped = args.some((arg) => FAIL_FAST.test(arg)) && tests.some(({ failure }) => failure);
  return stopped ? 'go test stopped at the first failure (-failfast).' : undefined;
}

function setupFault({ buildFailed, buildOutput, packages }: GoEvents): string | undefined {
  if (!buildFailed && packages.length > 0) return undefined;
  const line = NOT_INSTALLED.exec(buildOutput)?.[0];
  return line && `Go lacks something that the project needs: ${line.slice(0, 300)}`;
}

async function packageResult(context: PackageContext): Promise<CaptureResult> {
  const { run, folder } = context;
  const declared = await findTests(
    folder,
    run.tests.map(({ name }) => name),
  );
  const tests = testResults(declared, context);
  const failedOutsideTests =
    run.ran && run.verdict === 'fail' && !tests.some(({ failure }) => failure);
  const errors = failedOutsideTests ? [await packageError(context)] : [];
  const endedEarly = run.verdict === undefined || (run.ran && !run.closed);
  const gap = endedEarly
    ? `The tests of ${run.importPath} ended early, by a panic or an exit, so some may not have run.`
    : undefined;
  return { tests, errors, gap };
}

function testResults(declared: PackageTests, context: PackageContext): TestResult[] {
  const { run, roots } = context;
  const subtestFailures = new Map<string, TestFailure[]>();
  const results: TestResult[] = [];
  // Subtests come after their parent, so going backwards settles them first.
  for (const test of run.tests.toReversed()) {
    const isUnfinished = test.state === 'pause' || (test.state === 'run' && !run.verdict);
    if (isUnfinished) continue;

    const declaration = declared.declarationOf(test.name);
    const result: TestResult = {
      file: declaration ? relativePath(roots.root, declaration.file) : '',
      name: nameOf(test, roots),
      status: test.state === 'skip' ? 'skipped' : 'passed',
    };
    if (declaration?.line) result.line = declaration.line;
    // A test that still ran when its package ended has crashed it.
    if (test.state === 'fail' || test.state === 'run') {
      result.status = 'failed';
      result.failure = failureOf(test, subtestFailures.get(test.name) ?? [], context);
      for (const parent of parentsOf(test.name)) {
        const earlier = subtestFailures.get(parent)?.slice(0, MOST_SUBTEST_FAILURES) ?? [];
        subtestFailures.set(parent, [...earlier, result.failure]);
      }
    }
    results.push(result);
  }
  return results.reverse();
}

/** A subtest may be named by a path, in which Go has turned spaces into underscores. */
function nameOf({ name }: GoTest, roots: Roots): string {
  const rootInName = roots.root.replace(/\s/g, '_');
  return withoutRoots(name.replaceAll(rootInName, roots.root), roots);
}

function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

async function packageError({
  run,
  folder,
  roots,
}: PackageContext): Promise<CaptureResult['errors'][number]> {
  const declared = await findTests(folder, ['TestMain']);
  const file = declared.declarationOf('TestMain')?.file ?? declared.firstFile ?? folder;
  const kind = run.closed ? 'failure' : 'load';
  const message = headline(run.output) || `${run.importPath} failed outside its tests.`;
  return { file: relativePath(roots.root, file), failure: makeFailure({ kind, message }, roots) };
}

/** Goroutine dumps differ from run to run, and so stay out of the signature. */
function headline(output: string): string {
  const [beforeDump = ''] = output.split(STACK_DUMP);
  return beforeDump.replace(LOG_INDENT, '').trim();
}

function failureOf(
  test: GoTest,
  subtests: TestFailure[],
  { run, folder, roots }: PackageContext,
): TestFailure {
  const text = test.state === 'run' ? test.output + run.output : test.output;
  const frames = [...text.matchAll(STACK_FRAME)]
    .map(([, file = '', line]) => ({ file, line: Number(line) }))
    .filter(({ file }) => isInside(relativePath(roots.root, file)))
    .slice(0, MOST_FRAMES);
  const [, loggedIn, loggedLine] = LOG_LOCATION.exec(text) ?? [];
  const isSnapshot =
    subtests.length > 0 ? subtests.every(({ kind }) => kind === 'snapshot') : SNAPSHOT.test(text);
  return makeFailure(
    {
      kind: isSnapshot ? 'snapshot' : 'failure',
      message: headline(text) || defaultMessage(test, subtests),
      detail: frames.map(({ file, line }) => `  ${file}:${line}`).join('\n'),
      location: loggedIn ? { file: join(folder, loggedIn), line: Number(loggedLine) } : frames[0],
    },
    roots,
  );
}

function defaultMessage({ state }: GoTest, subtests: TestFailure[]): string {
  if (subtests.length > 0) return 'A subtest failed.';
  return state === 'run' ? 'The run ended during this test.' : 'Failed with no message.';
}

function buildErrors(
  { buildOutput }: GoEvents,
  cwd: string,
  roots: Roots,
): CaptureResult['errors'] {
  const byFile = new Map<string, { firstLine: number; messages: Set<string> }>();
  for (const [message, path = '', line] of buildOutput.matchAll(COMPILER_MESSAGE)) {
    const file = relativePath(roots.root, resolve(cwd, path));
    const found = byFile.get(file) ?? { firstLine: Number(line), messages: new Set<string>() };
    found.messages.add(message);
    byFile.set(file, found);
  }
  if (byFile.size === 0) {
    const message = buildOutput.trim() || 'A package did not build.';
    return [{ file: '', failure: makeFailure({ kind: 'load', message }, roots) }];
  }
  return [...byFile].map(([file, { firstLine, messages }]) => {
    const message = [...messages].join('\n');
    const lacksSymbol = file.endsWith('_test.go') && MISSING_SYMBOL.test(message);
    const kind = lacksSymbol ? 'missing-symbol' : 'load';
    const location = { file, line: firstLine };
    return { file, failure: makeFailure({ kind, message, location }, roots) };
  });
}
