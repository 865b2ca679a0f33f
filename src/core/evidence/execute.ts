import { messageOf } from '../domain/errors';
import type { EvidenceRequest } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import { headAndTail, quoted } from '../util/wording';
import type { Executor } from '../process';
import { runTests } from '../runners';
import type { RunContext } from './run-context';
import { discountTextSearches } from './source-text';

/** What a journal keeps of one run's output. */
const KEPT_OUTPUT = 64_000;
const NOT_FOUND = 127;

export interface Execution {
  signal: AbortSignal;
  onOutput?: (delta: string) => void;
  filter?: string;
  /** Counts where it is shorter than the run's own limit. */
  timeoutMs?: number;
}

function emptyReport(facts: Partial<TestReport>): TestReport {
  return {
    ending: 'setup-fault',
    exitCode: null,
    runners: [],
    tests: [],
    errors: [],
    isolatesFiles: false,
    output: '',
    durationMs: 0,
    ...facts,
  };
}

export async function executeIn(
  root: string,
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  const { command, junit, only, snapshot } = request;
  const timeoutMs = Math.min(
    execution.timeoutMs ?? Infinity,
    run.log.state.options.commandTimeoutSeconds * 1000,
  );
  const places = {
    root,
    workspaceRoot: run.workspace.root,
    assetsDir: run.host.assetsDir,
    cacheDir: run.store.buildCacheFolder,
  };
  const report =
    request.purpose === 'extra'
      ? await runExtra(run.executor, root, command, timeoutMs, execution)
      : await runTests({
          ...places,
          ...execution,
          executor: run.executor,
          command,
          junit,
          only,
          snapshot,
          timeoutMs,
        });
  return { ...report, output: headAndTail(report.output, KEPT_OUTPUT) };
}

/** A copy that cannot be made is a fault of the set-up, and says nothing about the code. */
export async function executeInCopy(
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  const { signal } = execution;
  try {
    signal.throwIfAborted();
    const report = await run.workspace.withScratch(
      request.snapshot,
      { carry: request.carry ?? [], signal },
      async ({ root, notCarried }) => ({
        ...(await executeIn(root, run, request, execution)),
        notCarried: notCarried.slice(0, 20),
      }),
    );
    return request.purpose.startsWith('old-source')
      ? await discountTextSearches(
          run.workspace,
          { base: run.log.state.base, snapshot: request.snapshot },
          report,
        )
      : report;
  } catch (error) {
    return emptyReport(
      signal.aborted
        ? { ending: 'cancelled' }
        : { gap: `The scratch copy could not be made: ${messageOf(error)}` },
    );
  }
}

async function runExtra(
  executor: Executor,
  cwd: string,
  command: string,
  timeoutMs: number,
  { signal, onOutput }: Execution,
): Promise<TestReport> {
  const { ending, exitCode, output, durationMs } = await executor.run({
    command,
    cwd,
    timeoutMs,
    signal,
    onOutput,
  });
  if (ending === 'not-started' || exitCode === NOT_FOUND) {
    return emptyReport({
      exitCode,
      output,
      durationMs,
      gap: `${quoted(command)} could not be run: ${output.trim().split('\n').at(-1) ?? ''}`,
    });
  }
  return emptyReport({ ending, exitCode, output, durationMs });
}
