import { dirname, join, resolve } from 'node:path';
import type { TestFailure, TestResult } from '../../domain/tests';
import { makeFailure, relativePath, withoutRoots, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import type { Capture, CaptureResult } from '../interception';
import { parseGoTest } from './arguments';
import { readGoEvents, type GoEvents, type GoPackageRun, type GoTest } from './events';
import { declarationsIn, folderOfPackage, modulesAround } from './sources';

const NOT_INSTALLED =
  /^.*(dial tcp|module lookup disabled|toolchain not available|requires go >= |missing go\.sum entry|C compiler .* not found|: reading https?:).*$/m;
const MISSING_SYMBOL =
  /undefined|unknown field|(too many|not enough) arguments|assignment mismatch/;
const SNAPSHOT = /snapshot not (equal|found)|- Snapshot - \d|did not match the golden fixture/i;

export async function parseGoOutput(
  { cwd: started, args, output }: Capture,
  roots: Roots,
): Promise<CaptureResult> {
  const command = parseGoTest(args);
  const cwd = resolve(started, command?.folder ?? '');
  const events = readGoEvents(output);
  const modules = await modulesAround(cwd);
  const results: CaptureResult[] = [];
  for (const run of events.packages) {
    const folder =
      folderOfPackage(run.importPath, modules) ??
      dirname(resolve(cwd, command?.patterns.find((name) => name.endsWith('.go')) ?? 'x'));
    results.push(await packageResult(run, folder, roots));
  }
  const tests = results.flatMap((result) => result.tests);
  const failedFast =
    args.some((arg) => /^--?failfast(=true)?$/.test(arg)) && tests.some(({ failure }) => failure);
  const nothingBuilt = events.buildFailed || events.packages.length === 0;
  return {
    tests,
    errors: [
      ...(events.buildFailed ? buildErrors(events, cwd, roots) : []),
      ...results.flatMap((result) => result.errors),
    ],
    gap:
      results.find(({ gap }) => gap)?.gap ??
      (failedFast ? 'go test stopped at the first failure (-failfast).' : undefined),
    setupFault: nothingBuilt
      ? NOT_INSTALLED.exec(events.buildOutput)?.[0]
          .slice(0, 300)
          .replace(/^/, 'Go lacks something that the project needs: ')
      : undefined,
  };
}

async function packageResult(
  run: GoPackageRun,
  folder: string,
  roots: Roots,
): Promise<CaptureResult> {
  const declarations = await declarationsIn(folder);
  const failedBelow = new Map<string, TestFailure[]>();
  // Subtests come after their parent, so going backwards settles them first.
  const tests = run.tests
    .toReversed()
    .filter(({ state }) => state !== 'pause' && (state !== 'run' || run.verdict))
    .map((test): TestResult => {
      const [top = '', method] = test.name.split('/');
      const declared = declarations.get(`/${method}`) ?? declarations.get(top);
      const failure =
        test.state === 'fail' || test.state === 'run'
          ? failureOf(test, failedBelow.get(test.name) ?? [], { run, folder, roots })
          : undefined;
      for (
        let end = test.name.indexOf('/');
        failure && end !== -1;
        end = test.name.indexOf('/', end + 1)
      ) {
        const parent = test.name.slice(0, end);
        failedBelow.set(parent, [...(failedBelow.get(parent) ?? []).slice(0, 20), failure]);
      }
      return {
        file: declared ? relativePath(roots.root, declared.file) : '',
        name: withoutRoots(test.name.replaceAll(roots.root.replace(/\s/g, '_'), roots.root), roots),
        status: failure ? 'failed' : test.state === 'skip' ? 'skipped' : 'passed',
        ...(declared && { line: declared.line }),
        ...(failure && { failure }),
      };
    })
    .reverse();
  const unexplained = run.ran && run.verdict === 'fail' && !tests.some(({ failure }) => failure);
  const anyFile = [...declarations.values()][0]?.file ?? folder;
  const failure = makeFailure(
    {
      kind: run.closed ? 'failure' : 'load',
      message: headline(run.output) || `${run.importPath} failed outside its tests.`,
    },
    roots,
  );
  return {
    tests,
    errors: unexplained
      ? [
          {
            file: relativePath(
              roots.root,
              (declarations.get('TestMain') ?? { file: anyFile }).file,
            ),
            failure,
          },
        ]
      : [],
    gap:
      run.verdict === undefined || (run.ran && !run.closed)
        ? `The tests of ${run.importPath} ended early, by a panic or an exit, so some may not have run.`
        : undefined,
  };
}

/** Goroutine dumps differ from run to run, and so stay out of the signature. */
function headline(output: string): string {
  return (output.split(/^(?:goroutine \d+ |\[signal |runtime stack:)/m)[0] ?? '')
    .replace(/^ {4}/gm, '')
    .trim();
}

function failureOf(
  { output, state }: GoTest,
  below: TestFailure[],
  { run, folder, roots }: { run: GoPackageRun; folder: string; roots: Roots },
): TestFailure {
  const text = state === 'run' ? output + run.output : output;
  const [, file, line] = /^[ \t]*([^\s:]+\.go):(\d+): /m.exec(text) ?? [];
  const frames = [...text.matchAll(/^\t(.+\.go):(\d+)/gm)].filter((frame) =>
    isInside(relativePath(roots.root, frame[1] ?? '')),
  );
  const onlySnapshots =
    below.length > 0 ? below.every(({ kind }) => kind === 'snapshot') : SNAPSHOT.test(text);
  return makeFailure(
    {
      kind: onlySnapshots ? 'snapshot' : 'failure',
      message:
        headline(text) ||
        (below.length > 0
          ? 'A subtest failed.'
          : state === 'run'
            ? 'The run ended during this test.'
            : 'Failed with no message.'),
      detail: frames
        .slice(0, 8)
        .map((frame) => `  ${frame[1]}:${frame[2]}`)
        .join('\n'),
      location: file
        ? { file: join(folder, file), line: Number(line) }
        : frames[0] && { file: frames[0][1] ?? '', line: Number(frames[0][2]) },
    },
    roots,
  );
}

function buildErrors(
  { buildOutput }: GoEvents,
  cwd: string,
  roots: Roots,
): CaptureResult['errors'] {
  const byFile = new Map<string, RegExpExecArray[]>();
  for (const match of buildOutput.matchAll(/^(?:vet: )?(\S.{0,500}?\.go):(\d+):(?:\d+:)? .*/gm)) {
    const file = relativePath(roots.root, resolve(cwd, match[1] ?? ''));
    byFile.set(file, [...(byFile.get(file) ?? []), match]);
  }
  if (byFile.size === 0)
    return [
      {
        file: '',
        failure: makeFailure(
          { kind: 'load', message: buildOutput.trim() || 'A package did not build.' },
          roots,
        ),
      },
    ];
  return [...byFile].map(([file, matches]) => {
    const message = [...new Set(matches.map(([line]) => line))].join('\n');
    const kind =
      file.endsWith('_test.go') && MISSING_SYMBOL.test(message) ? 'missing-symbol' : 'load';
    return {
      file,
      failure: makeFailure(
        { kind, message, location: { file, line: Number(matches[0]?.[2]) } },
        roots,
      ),
    };
  });
}
