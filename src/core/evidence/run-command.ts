// Runs the command of one request in a folder that is ready for it.
import { IGNORE_TYPE_ERRORS } from '../../hooks/protocol';
import { type EvidenceRequest, isExtra } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import type { Executor, ProcessResult } from '../process';
import { checkVariables, NO_TASK_CACHE } from '../project';
import { runTests } from '../runners';
import { headAndTail, quoted } from '../util/wording';
import type { ScratchCopy } from '../workspace';
import { scriptsOutside } from './affected';
import type { RunContext } from './run-context';
import { executorFor } from './sandbox/executor';

/** What a journal keeps of one run's output, in characters. */
const KEPT_OUTPUT = 64_000;
/** A shell's exit status for a command that does not exist. */
const COMMAND_NOT_FOUND = 127;

export interface Execution {
  signal: AbortSignal;
  onOutput?: (delta: string) => void;
  filter?: string;
  /** Counts where it is shorter than the run's own limit. A build always has the run's. */
  timeoutMs?: number;
  /** In a copy: the installed files are its own, where that is cheap. */
  hasPrivatePackages?: boolean;
}

export interface Job {
  run: RunContext;
  request: EvidenceRequest;
  execution: Execution;
}

/** Without a copy, it runs in the workspace. */
export async function runCommand(job: Job, copy?: ScratchCopy): Promise<TestReport> {
  const { run, request, execution } = job;
  const { purpose, command, junit, skippedPackages } = request;
  const { signal, onOutput, filter } = execution;
  const { root } = copy ?? run.workspace;
  const executor = executorOf(job, copy);
  const timeoutMs = Math.min(
    execution.timeoutMs ?? request.timeLimitMs ?? Infinity,
    timeLimitMs(run),
  );
  const common = { command, timeoutMs, signal, onOutput };
  if (isExtra(purpose)) {
    const env = await checkVariables(
      run.workspace.root,
      run.log.state.options.testCommand ?? '',
      root,
    );
    return reportOfExtra(command, await executor.run({ ...common, cwd: root, env }));
  }

  let { only } = request;
  if (skippedPackages && !only && filter === undefined) {
    only = await scriptsOutside(root, skippedPackages);
  }
  const report = await runTests({
    ...common,
    root,
    workspaceRoot: run.workspace.root,
    assetsDir: run.host.assetsDir,
    cacheDir: run.store.buildCacheFolder,
    executor,
    junit,
    only,
    filter,
  });
  return { ...report, output: headAndTail(report.output, KEPT_OUTPUT) };
}

export function runBuildCommand(
  job: Job,
  copy: ScratchCopy,
  command: string,
): Promise<ProcessResult> {
  const { signal, onOutput } = job.execution;
  return executorOf(job, copy).run({
    command,
    cwd: copy.root,
    timeoutMs: timeLimitMs(job.run),
    signal,
    onOutput,
  });
}

function executorOf({ run, request }: Job, copy: ScratchCopy | undefined): Executor {
  const executor = executorFor(run, { kind: 'tests', sandbox: request.sandbox, copy });
  const leniency = request.ignoresTypeErrors ? { [IGNORE_TYPE_ERRORS]: '1' } : undefined;
  return {
    run: (spec) => executor.run({ ...spec, env: { ...NO_TASK_CACHE, ...leniency, ...spec.env } }),
  };
}

function timeLimitMs({ log }: RunContext): number {
  return log.state.options.commandTimeoutSeconds * 1000;
}

function reportOfExtra(command: string, result: ProcessResult): TestReport {
  const { ending, exitCode, output, durationMs } = result;
  const facts = { exitCode, output, durationMs };
  if (ending === 'not-started' || exitCode === COMMAND_NOT_FOUND) {
    const lastLine = output.trim().split('\n').at(-1) ?? '';
    const gap = `${quoted(command)} could not be run: ${lastLine}`;
    return reportWithoutTests({ ...facts, ending: 'setup-fault', gap });
  }
  return reportWithoutTests({ ...facts, ending });
}

export function reportWithoutTests(
  facts: Pick<TestReport, 'ending'> & Partial<TestReport>,
): TestReport {
  return {
    exitCode: null,
    runners: [],
    tests: [],
    errors: [],
    isolatesFiles: false,
    durationMs: 0,
    ...facts,
    output: headAndTail(facts.output ?? '', KEPT_OUTPUT),
  };
}
