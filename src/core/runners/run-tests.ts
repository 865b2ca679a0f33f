import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { messageOf } from '../domain/errors';
import type { TestReport } from '../domain/tests';
import { childEnvironment, type ProcessResult, removeAfterExit } from '../process';
import { rewriteCommand } from '../project/commands/rewrite';
import { expandCommand, type Expansion, type Stage } from '../project/commands/stages';
import { resolveFilter } from './filter';
import { folderNameOf } from '../../hooks/protocol';
import { JAVASCRIPT_RUNNERS } from './javascript';
import { preload } from './javascript/preload';
import type { RunnerSetup, Runner, TestRequest } from './runner';
import {
  buildErrors,
  mayRunTests,
  type Reading,
  setupFault,
  stageGap,
  timeoutGap,
} from './shortfalls';

const JUNIT = 'JUnit XML';

interface Launched {
  runner: Runner;
  stages: Stage[];
  launch: RunnerSetup;
}

/** Runs the command once, with every runner that may be behind it listening. */
export async function runWith(runners: Runner[], given: TestRequest): Promise<TestReport> {
  const request = {
    ...given,
    ...(await resolveFilter(given)),
    root: await realpath(given.root).catch(() => given.root),
  };
  const expansion = await expandCommand(request.root, request.command);
  const folder = await mkdtemp(join(tmpdir(), 'proofloop-reports-'));
  const cancelRemoval = removeAfterExit(folder);
  try {
    const env = childEnvironment();
    const launched = await launchAll(runners, request, expansion.stages, folder, env);
    const hooks = launched.some(({ runner }) => JAVASCRIPT_RUNNERS.includes(runner))
      ? [await preload(request, folder, env)]
      : [];
    // Left alone, npx would download a runner that the project has not installed.
    const noDownloads = expansion.programs.has('npx') ? [{ env: { npm_config_yes: 'false' } }] : [];
    const ran = await execute(
      request,
      launched,
      environmentOf([...hooks, ...noDownloads, ...launched.map(({ launch }) => launch)], env),
    );
    return await reportOf(request, expansion, await readAll(launched, ran), ran);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).then(
      cancelRemoval,
      () => undefined,
    );
  }
}

async function launchAll(
  runners: Runner[],
  request: TestRequest,
  stages: Stage[],
  folder: string,
  env: Record<string, string>,
): Promise<Launched[]> {
  const isKnownTo = (some: Runner[], stage: Stage): boolean =>
    some.some((runner) => runner.recognises(stage));
  const isOpaque =
    !stages.some((stage) => isKnownTo(runners, stage)) ||
    stages.some((stage) => mayRunTests(stage) && !isKnownTo(runners, stage));
  // The JavaScript runners share one preload, and `node --test` or tap can run files that use another of them.
  const usesHooks = stages.some((stage) => isKnownTo(JAVASCRIPT_RUNNERS, stage));
  const launched: Launched[] = [];
  for (const runner of runners) {
    const own = stages.filter((stage) => runner.recognises(stage));
    if (
      own.length === 0 &&
      !isOpaque &&
      !request.junit &&
      !(usesHooks && JAVASCRIPT_RUNNERS.includes(runner))
    )
      continue;
    const reportDir = join(
      folder,
      `${folderNameOf(runner.name)}${runner.lastResort ? '-output' : ''}`,
    );
    await mkdir(reportDir);
    const launch = await runner.launch({ ...request, reportDir, invocations: own, env });
    if (launch) launched.push({ runner, stages: own, launch });
  }
  return launched;
}

function environmentOf(
  additions: Pick<RunnerSetup, 'env' | 'path'>[],
  base: Record<string, string>,
): Record<string, string | undefined> {
  const env = Object.fromEntries(
    additions.flatMap((addition) => Object.entries(addition.env ?? {})),
  );
  const name = Object.keys(base).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return {
    ...env,
    [name]: [
      ...new Set(additions.flatMap(({ path }) => path ?? [])),
      env[name] ?? base[name] ?? '',
    ].join(delimiter),
  };
}

function execute(
  { command, root, executor, timeoutMs, signal, onOutput }: TestRequest,
  launched: Launched[],
  env: Record<string, string | undefined>,
): Promise<ProcessResult> {
  const changes = launched.flatMap(({ stages, launch: { rewrite } }) =>
    rewrite
      ? stages.filter(({ direct }) => direct).map((stage) => ({ stage, args: rewrite(stage) }))
      : [],
  );
  return executor.run({
    command: rewriteCommand(command, changes),
    cwd: root,
    env,
    timeoutMs,
    signal,
    onOutput,
    onStdout: (text) => launched.forEach(({ launch }) => launch.onStdout?.(text)),
    onStderr: (text) => launched.forEach(({ launch }) => launch.onStderr?.(text)),
  });
}

/** The results of the runners that were expected or seen. */
async function readAll(launched: Launched[], ran: ProcessResult): Promise<Reading[]> {
  const readings: Reading[] = [];
  const hasReported = ({ starts, tests }: Reading): boolean => starts > 0 || tests.length > 0;
  for (const { runner, stages, launch } of launched.toSorted(
    (a, b) => Number(a.runner.lastResort ?? false) - Number(b.runner.lastResort ?? false),
  )) {
    if (runner.lastResort && stages.length === 0 && readings.some(hasReported)) continue;
    const result = await launch.read(ran).catch((error: unknown) => {
      return {
        tests: [],
        errors: [],
        starts: 1,
        isolatesFiles: false,
        gap: `The results of ${runner.name} could not be read: ${messageOf(error)}`,
      };
    });
    readings.push({ ...result, name: runner.name, stages });
  }
  const relevant = readings.filter(
    (reading) =>
      hasReported(reading) ||
      reading.stages.length > 0 ||
      reading.errors.length > 0 ||
      (reading.gap ?? reading.setupFault),
  );
  const junit = relevant.find((reading) => reading.name === JUNIT && reading.starts > 0);
  return junit ? [junit] : relevant;
}

async function reportOf(
  request: TestRequest,
  expansion: Expansion,
  readings: Reading[],
  ran: ProcessResult,
): Promise<TestReport> {
  const { exitCode, output, durationMs } = ran;
  const tests = readings.flatMap((reading) => reading.tests);
  const errors = readings.flatMap((reading) => reading.errors);
  const report = {
    exitCode,
    output,
    durationMs,
    tests,
    errors:
      readings.length > 0 && tests.length + errors.length === 0 && exitCode !== 0
        ? buildErrors(output, request)
        : errors,
    runners: readings.map(({ name }) => name),
    isolatesFiles: readings.length > 0 && readings.every(({ isolatesFiles }) => isolatesFiles),
  };
  if (ran.ending === 'timeout')
    return {
      ...report,
      ending: 'timeout',
      gap: timeoutGap(expansion.stages, output, request.timeoutMs),
    };
  if (ran.ending === 'cancelled')
    return { ...report, ending: 'cancelled', gap: 'The run was cancelled.' };
  const fault = await setupFault(request.root, expansion, readings, ran);
  if (fault) return { ...report, ending: 'setup-fault', gap: fault };
  const isNarrowed = request.only !== undefined || request.filter !== undefined;
  const killed =
    exitCode === null ? `The command was ended by ${ran.signal ?? 'a signal'}.` : undefined;
  const gap =
    readings.find((reading) => reading.gap)?.gap ??
    killed ??
    stageGap(request.junit ? [] : expansion.stages, readings, isNarrowed);
  return { ...report, ending: 'exited', ...(gap !== undefined && { gap }) };
}
