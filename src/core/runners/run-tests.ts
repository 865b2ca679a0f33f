import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fullTemporaryFolder } from '../domain/errors';
import type { TestReport } from '../domain/tests';
import { type ProcessResult, removeAfterExit } from '../process';
import { expandCommand } from '../project';
import { resolveFilter } from './filter';
import { type Launch, launchRunners } from './launch';
import { readResults } from './readings';
import { platformsOf, type Runner, type TestRequest } from './runner';
import { type FinishedRun, setupFault, stageGap, timeoutGap } from './shortfalls';

/** Runs the command once, with every runner that may be behind it listening. */
export async function runWith(runners: Runner[], given: TestRequest): Promise<TestReport> {
  const root = await realpath(given.root).catch(() => given.root);
  const request = { ...given, ...(await resolveFilter(given)), root };
  const expansion = await expandCommand(root, request.command);
  const reportsDir = await mkdtemp(join(tmpdir(), 'proofloop-reports-')).catch(rethrowWithCause);
  const cancelRemoval = removeAfterExit(reportsDir);
  try {
    const launch = await launchRunners(runners, request, expansion, reportsDir);
    const result = await execute(request, launch);
    const readings = await readResults(launch.launched, result);
    return await reportOf({ runners, request, expansion, readings, result });
  } catch (error) {
    return rethrowWithCause(error);
  } finally {
    try {
      await rm(reportsDir, { recursive: true, force: true, maxRetries: 3 });
      cancelRemoval();
    } catch {
      // It is tried again when we exit.
    }
  }
}

function rethrowWithCause(error: unknown): never {
  throw fullTemporaryFolder(tmpdir(), error) ?? error;
}

function execute(request: TestRequest, { launched, env }: Launch): Promise<ProcessResult> {
  return request.executor.run({
    command: request.command,
    cwd: request.root,
    env,
    timeoutMs: request.timeoutMs,
    signal: request.signal,
    onOutput: request.onOutput,
    onStdout: (text) => launched.forEach(({ setup }) => setup.onStdout?.(text)),
  });
}

async function reportOf(run: FinishedRun): Promise<TestReport> {
  const { readings, result } = run;
  const crashedIn = readings.flatMap((reading) => reading.crashedIn ?? []);
  return {
    ...(crashedIn.length > 0 ? { crashedIn } : {}),
    exitCode: result.exitCode,
    output: result.output,
    durationMs: result.durationMs,
    tests: readings.flatMap(({ tests }) => tests),
    errors: errorsOf(run),
    runners: readings.map(({ runner }) => runner.name),
    isolatesFiles: readings.length > 0 && readings.every(({ isolatesFiles }) => isolatesFiles),
    ...(await endingOf(run)),
  };
}

function errorsOf({ runners, request, readings, result }: FinishedRun): TestReport['errors'] {
  const areSilent = readings.every(({ tests, errors }) => tests.length + errors.length === 0);
  const neverStarted = readings.length > 0 && areSilent && result.exitCode !== 0;
  if (!neverStarted) return readings.flatMap(({ errors }) => errors);
  return platformsOf(runners).flatMap((platform) => platform.buildErrors(result.output, request));
}

async function endingOf(run: FinishedRun): Promise<Pick<TestReport, 'ending' | 'gap'>> {
  const { ending } = run.result;
  if (ending === 'timeout') return { ending, gap: timeoutGap(run) };
  if (ending === 'cancelled') return { ending, gap: 'The run was cancelled.' };
  const fault = await setupFault(run);
  if (fault) return { ending: 'setup-fault', gap: fault };
  const gap = gapOf(run);
  return gap === undefined ? { ending: 'exited' } : { ending: 'exited', gap };
}

function gapOf(run: FinishedRun): string | undefined {
  const { readings, result } = run;
  const incomplete = readings.find(({ gap }) => gap);
  if (incomplete) return incomplete.gap;
  if (result.exitCode === null) return `The command was ended by ${result.signal ?? 'a signal'}.`;
  return stageGap(run);
}
