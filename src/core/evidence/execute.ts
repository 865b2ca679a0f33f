// Makes one run, and reports what happened. What that means is for the checks to say.
import { messageOf } from '../domain/errors';
import type { EvidenceRequest } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import type { Executor } from '../process';
import { runTests } from '../runners';
import { headAndTail, quoted } from '../util/wording';
import type { RunContext } from './run-context';

/** What a journal keeps of one run's output, in characters. */
const KEPT_OUTPUT = 64_000;
const KEPT_NAMES_NOT_CARRIED = 20;
/** A shell's exit status for a command that does not exist. */
const COMMAND_NOT_FOUND = 127;

export interface Execution {
  signal: AbortSignal;
  onOutput?: (delta: string) => void;
  filter?: string;
  /** Counts where it is shorter than the run's own limit. */
  timeoutMs?: number;
}

type ExtraCommand = Omit<Execution, 'filter'> & { command: string; cwd: string; timeoutMs: number };

export function executeInWorkspace(
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  return executeIn(run.workspace.root, run, request, execution);
}

/** A copy that cannot be made is a fault of the set-up, and says nothing about the code. */
export async function executeInCopy(
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  const { signal } = execution;
  const { snapshot, carry = [] } = request;
  try {
    signal.throwIfAborted();
    return await run.workspace.withScratch(snapshot, { carry, signal }, async (copy) => {
      const report = await executeIn(copy.root, run, request, execution);
      return { ...report, notCarried: copy.notCarried.slice(0, KEPT_NAMES_NOT_CARRIED) };
    });
  } catch (error) {
    if (signal.aborted) return reportWithoutTests({ ending: 'cancelled' });
    const gap = `The scratch copy could not be made: ${messageOf(error)}`;
    return reportWithoutTests({ ending: 'setup-fault', gap });
  }
}

async function executeIn(
  root: string,
  { log, workspace, host, store, executor }: RunContext,
  { purpose, command, junit, only, snapshot }: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  const { signal, onOutput, filter } = execution;
  const limitMs = log.state.options.commandTimeoutSeconds * 1000;
  const timeoutMs = Math.min(execution.timeoutMs ?? limitMs, limitMs);
  const common = { command, timeoutMs, signal, onOutput };

  let report: TestReport;
  if (purpose === 'extra') {
    report = await runExtraCommand(executor, { ...common, cwd: root });
  } else {
    report = await runTests({
      ...common,
      root,
      workspaceRoot: workspace.root,
      assetsDir: host.assetsDir,
      cacheDir: store.buildCacheFolder,
      executor,
      junit,
      only,
      filter,
      snapshot,
    });
  }
  return { ...report, output: headAndTail(report.output, KEPT_OUTPUT) };
}

async function runExtraCommand(executor: Executor, extra: ExtraCommand): Promise<TestReport> {
  const { ending, exitCode, output, durationMs } = await executor.run(extra);
  const facts = { exitCode, output, durationMs };
  if (ending === 'not-started' || exitCode === COMMAND_NOT_FOUND) {
    const lastLine = output.trim().split('\n').at(-1) ?? '';
    const gap = `${quoted(extra.command)} could not be run: ${lastLine}`;
    return reportWithoutTests({ ...facts, ending: 'setup-fault', gap });
  }
  return reportWithoutTests({ ...facts, ending });
}

function reportWithoutTests(facts: Pick<TestReport, 'ending'> & Partial<TestReport>): TestReport {
  return {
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
