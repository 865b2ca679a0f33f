// Why a run's results are not the whole suite, as far as the command and its output tell.
import { posix } from 'node:path';
import type { TestReport } from '../domain/tests';
import type { ProcessResult } from '../process';
import { programOf } from '../project/commands/launchers';
import type { Expansion, Stage } from '../project/commands/stages';
import { makeFailure, relativePath, type Roots } from './failures';
import { missingPackage } from './javascript/missing-packages';
import type { RunnerResult } from './runner';

export interface Reading extends RunnerResult {
  name: string;
  stages: Stage[];
}

const RUNS_NO_TESTS = new RegExp(
  `^(${[
    'cd echo printf true false exit set export unset trap sleep test \\[ rm rimraf del-cli mkdir mkdirp cp mv touch cat tee tail head grep git wait kill : \\. source',
    'eslint standard semistandard xo jshint jslint prettier biome oxlint tslint stylelint knip publint attw size-limit aud audit eclint evalmd markdownlint.*',
    'tsc vue-tsc tsd tstyche flow babel rollup esbuild webpack tsup swc vite c8 nyc istanbul codecov coveralls ruff flake8 mypy black isort pylint pyright npm',
  ]
    .join(' ')
    .replaceAll(' ', '|')})$`,
);
const CHORE =
  /(^|[:_-])((es)?lint|format|fmt|prettier|type-?check|types|typescript|build|compile|clean|docs|audit)$|^(lint|build)[:_-]/;
const PROGRAM_NOT_FOUND =
  /(?:^|: )([^\s:]+): (?:(?:command )?not found|No such file or directory)$|command not found: (\S+)|^'([^']+)' is not recognized|Command "([^"]+)" not found/i;
const TYPE_ERROR = /^(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) (error TS\d+: .*)/;
const WATCHES = /^(--watch|--watchAll|watch|dev)(=true)?$/;

export function mayRunTests({ program, piped, scriptName = '' }: Stage): boolean {
  return !piped && !RUNS_NO_TESTS.test(program) && !CHORE.test(scriptName);
}

export function stageGap(
  stages: Stage[],
  readings: Reading[],
  isNarrowed: boolean,
): string | undefined {
  const starts = readings.reduce((sum, reading) => sum + reading.starts, 0);
  for (const { name, stages: own, starts: seen } of readings) {
    const expected = own.filter(({ optional }) => !optional || starts === 0);
    if (seen === 0 && expected.length > 0)
      return `${name} reported nothing: it did not start, or stopped before its first test.`;
    if (seen < expected.length)
      return `The command stopped early: ${name} ran ${seen} of ${expected.length} times.`;
  }
  const hasFailure = readings.some(
    ({ tests, errors }) => errors.length > 0 || tests.some(({ status }) => status === 'failed'),
  );
  if (!hasFailure || isNarrowed) return undefined;
  // What comes before the first test stage builds. What comes after it may be tests that only a script of the project knows of.
  const isKnown = (stage: Stage): boolean =>
    readings.some((reading) => reading.stages.includes(stage));
  const certain = stages.filter(
    (stage) => !stage.optional && (mayRunTests(stage) || isKnown(stage)),
  );
  const known = certain.filter(isKnown);
  const first =
    known.length > 0
      ? certain.findLastIndex(isKnown) + 1
      : certain.findIndex((stage) => /test|spec/i.test(textOf(stage)));
  const unreached = first < 0 ? undefined : certain[first + starts - known.length];
  return (
    unreached &&
    `A failure may have kept a later stage of the command from running: ${textOf(unreached)}`
  );
}

export async function setupFault(
  root: string,
  { stages, programs }: Expansion,
  readings: Reading[],
  ran: ProcessResult,
): Promise<string | undefined> {
  if (ran.ending === 'not-started') return `The command could not be started: ${ran.output.trim()}`;
  const failures = readings.flatMap(({ tests, errors }) =>
    [...errors, ...tests].filter(({ failure }) => failure),
  );
  const hasTests = readings.some(({ tests }) => tests.length > 0);
  const program =
    hasTests && ran.exitCode !== 127 ? undefined : missingProgram(ran.output, programs);
  if (program) return `${program} is not installed, or not on PATH.`;
  const ofRunner = readings.find((reading) => reading.setupFault)?.setupFault;
  if (ofRunner || (hasTests && failures.length === 0)) return ofRunner;
  const said = [
    ...failures.slice(0, 100).map(({ failure }) => failure?.message),
    hasTests ? '' : ran.output.slice(-100_000),
  ].join('\n');
  const name = await missingPackage(
    root,
    ['', ...stages.map(({ folder }) => folder), ...failures.map(({ file }) => posix.dirname(file))],
    said,
  );
  return name && `The package ${name} is declared in package.json but not installed.`;
}

function missingProgram(output: string, programs: Set<string>): string | undefined {
  const refused = /npx canceled due to missing packages.*?\["(.[^"@]*)/.exec(
    output.slice(-5000),
  )?.[1];
  const named = shortLines(output).map((line) =>
    programOf(PROGRAM_NOT_FOUND.exec(line)?.slice(1).find(Boolean) ?? ''),
  );
  return refused ?? named.find((name) => programs.has(name));
}

export function timeoutGap(stages: Stage[], output: string, timeoutMs: number): string {
  const watches = stages.some(
    ({ program, args }) =>
      program === 'nodemon' ||
      args.some(
        (word) => WATCHES.test(word) || (word === '-w' && /mocha|vitest|tsc/.test(program)),
      ),
  );
  const hint =
    watches || /(Waiting|Watching) for (file )?changes/i.test(output)
      ? ' It seems to be in watch mode: use a command that runs the tests once.'
      : '';
  return `The command did not end within ${Math.round(timeoutMs / 100) / 10} s.${hint}`;
}

/** The errors of a TypeScript build step that kept the runner from starting. */
export function buildErrors(output: string, roots: Roots): TestReport['errors'] {
  return shortLines(output)
    .flatMap((line) => {
      const [, path, inBrackets, afterColon, message] = TYPE_ERROR.exec(line) ?? [];
      if (!path || !message) return [];
      const location = {
        file: relativePath(roots.root, path),
        line: Number(inBrackets ?? afterColon),
      };
      return [
        { file: location.file, failure: makeFailure({ kind: 'load', message, location }, roots) },
      ];
    })
    .slice(0, 20);
}

function shortLines(output: string): string[] {
  return output.split('\n').map((line) => line.slice(0, 400).trimEnd());
}

function textOf({ program, args }: Stage): string {
  return [program, ...args].join(' ').slice(0, 200);
}
