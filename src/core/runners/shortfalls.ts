// Why a run's results are not the whole suite, as far as the command and its output tell.
import { posix } from 'node:path';
import type { ProcessResult } from '../process';
import { type Expansion, programOf, type Stage } from '../project';
import { mayRunTests } from './chores';
import { shortLines } from './failures';
import type { Reading } from './readings';
import { platformsOf, type Runner, runnersOf, type TestRequest } from './runner';

export interface FinishedRun {
  /** All that there are, launched or not. */
  runners: Runner[];
  request: TestRequest;
  expansion: Expansion;
  readings: Reading[];
  result: ProcessResult;
}

const NOT_FOUND_STATUS = 127;
const PROGRAM_NOT_FOUND = {
  sh: /(?:^|: )([^\s:]+): (?:(?:command )?not found|No such file or directory)$/i,
  zsh: /command not found: (\S+)/i,
  cmd: /^'([^']+)' is not recognized/i,
  yarn: /Command "([^"]+)" not found/i,
};
const NPX_REFUSED = /npx canceled due to missing packages.*?\["(.[^"@]*)/;
const NAMED_FOR_TESTING = /test|spec/i;
const WATCH_ARGUMENT = /^(--watch|--watchAll|watch|dev)(=true)?$/;
const WATCH_NOTICE = /(Waiting|Watching) for (file )?changes/i;
const MOST_FAILURES_SEARCHED = 100;
const OUTPUT_SEARCHED = 100_000;
const NPX_OUTPUT_SEARCHED = 5000;
const LONGEST_STAGE_SHOWN = 200;

/** A stage that should have run tests, and did not. */
export function stageGap({ request, expansion, readings }: FinishedRun): string | undefined {
  const unstarted = missingStarts(readings);
  if (unstarted) return unstarted;
  const isNarrowed = request.only !== undefined || request.filter !== undefined;
  if (isNarrowed || request.junit || !readings.some(hasFailure)) return undefined;
  const unreached = firstUnreachedStage(expansion.stages, readings);
  if (!unreached) return undefined;
  return `A failure may have kept a later stage of the command from running: ${textOf(unreached)}`;
}

function missingStarts(readings: Reading[]): string | undefined {
  const noneStarted = totalStarts(readings) === 0;
  for (const { runner, stages, starts } of readings) {
    const expected = stages.filter(({ optional }) => !optional || noneStarted).length;
    if (starts >= expected) continue;
    if (starts === 0) {
      return `${runner.name} reported nothing: it did not start, or stopped before its first test.`;
    }
    return `The command stopped early: ${runner.name} ran ${starts} of ${expected} times.`;
  }
  return undefined;
}

/**
 * What comes before the first test stage builds. What comes after it may be tests that only a
 * script of the project knows of.
 */
function firstUnreachedStage(stages: Stage[], readings: Reading[]): Stage | undefined {
  const isKnown = (stage: Stage): boolean => readings.some((each) => each.stages.includes(stage));
  const certain = stages.filter(({ optional }) => !optional);
  const candidates = certain.filter((stage) => mayRunTests(stage) || isKnown(stage));
  const knownCount = candidates.filter(isKnown).length;
  const firstUnknown =
    knownCount > 0
      ? candidates.findLastIndex(isKnown) + 1
      : candidates.findIndex((stage) => NAMED_FOR_TESTING.test(textOf(stage)));
  if (firstUnknown < 0) return undefined;
  // Each start that no known stage accounts for shows that one more unknown stage ran.
  const extraStarts = totalStarts(readings) - knownCount;
  return candidates[firstUnknown + extraStarts];
}

function totalStarts(readings: Reading[]): number {
  return readings.reduce((sum, { starts }) => sum + starts, 0);
}

function hasFailure({ tests, errors }: Reading): boolean {
  return errors.length > 0 || tests.some(({ status }) => status === 'failed');
}

/** One sentence on what is not installed, if that is why the command failed. */
export async function setupFault(run: FinishedRun): Promise<string | undefined> {
  const { expansion, readings, result } = run;
  if (result.ending === 'not-started') {
    return `The command could not be started: ${result.output.trim()}`;
  }
  const hasTests = readings.some(({ tests }) => tests.length > 0);
  if (!hasTests || result.exitCode === NOT_FOUND_STATUS) {
    const program = missingProgram(result.output, expansion.programs);
    if (program) return `${program} is not installed, or not on PATH.`;
  }
  const faulty = readings.find((reading) => reading.setupFault);
  return faulty?.setupFault ?? missingDependency(run, hasTests);
}

async function missingDependency(run: FinishedRun, hasTests: boolean): Promise<string | undefined> {
  const results = run.readings.flatMap(({ tests, errors }) => [...errors, ...tests]);
  const failed = results.filter(({ failure }) => failure);
  const texts = failed.slice(0, MOST_FAILURES_SEARCHED).map(({ failure }) => failure?.message);
  if (!hasTests) texts.push(run.result.output.slice(-OUTPUT_SEARCHED));
  const folders = [
    '',
    ...run.expansion.stages.map(({ folder }) => folder),
    ...failed.map(({ file }) => posix.dirname(file)),
  ];
  for (const platform of platformsOf(run.runners)) {
    const fault = await platform.missingDependency(run.request.root, folders, texts.join('\n'));
    if (fault) return fault;
  }
  return undefined;
}

function missingProgram(output: string, programs: Set<string>): string | undefined {
  const refused = NPX_REFUSED.exec(output.slice(-NPX_OUTPUT_SEARCHED))?.[1];
  if (refused) return refused;
  for (const line of shortLines(output)) {
    for (const pattern of Object.values(PROGRAM_NOT_FOUND)) {
      const written = pattern.exec(line)?.[1];
      if (written && programs.has(programOf(written))) return programOf(written);
    }
  }
  return undefined;
}

export function timeoutGap({ runners, request, expansion, result }: FinishedRun): string {
  const seconds = Math.round(request.timeoutMs / 100) / 10;
  const gap = `The command did not end within ${seconds} s.`;
  const hasWatchFlag = expansion.stages.some((stage) => isWatching(stage, runners));
  if (!hasWatchFlag && !WATCH_NOTICE.test(result.output)) return gap;
  return `${gap} It seems to be in watch mode: use a command that runs the tests once.`;
}

function isWatching(stage: Stage, runners: Runner[]): boolean {
  const { program, args } = stage;
  if (program === 'nodemon') return true;
  if (program.endsWith('tsc') && args.includes('-w')) return true;
  const ownFlags = runnersOf(stage, runners).flatMap(({ watchFlags = [] }) => watchFlags);
  return args.some((word) => WATCH_ARGUMENT.test(word) || ownFlags.includes(word));
}

function textOf({ program, args }: Stage): string {
  return [program, ...args].join(' ').slice(0, LONGEST_STAGE_SHOWN);
}
