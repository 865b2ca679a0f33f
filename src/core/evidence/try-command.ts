// Finds out whether a command that the user typed runs tests at all, before any run relies on it.
import { quotedError } from '../checks';
import type { RunOptions } from '../domain/options';
import { sandboxLevelOf } from '../domain/sandbox';
import type { TestReport } from '../domain/tests';
import { directExecutor, sandboxExecutor } from '../process';
import { canBeInterrupted, runTests } from '../runners';
import { quoted } from '../util/wording';
import type { RunContext } from './run-context';
import { chooseSandbox } from './sandbox/choose';
import { testConfinement } from './sandbox/test-confinement';

export interface CommandTrial extends Pick<RunContext, 'host' | 'store' | 'workspace'> {
  options: RunOptions;
  signal: AbortSignal;
}

/** A typo fails at once, so a command that is still at work after this long is taken as good. */
const TRIAL_MS = 20_000;

/** Runs it in a scratch copy, and says what is wrong with it. To be called under the lock. */
export async function faultOfTestCommand(
  trial: CommandTrial,
  command: string,
): Promise<string | undefined> {
  trial.host.onProgress?.({ type: 'activity', text: 'Trying the test command' });
  try {
    const report = await runInCopy(trial, command);
    trial.signal.throwIfAborted();
    return faultIn(report, command);
  } finally {
    await trial.workspace.dropScratch();
  }
}

async function runInCopy(trial: CommandTrial, command: string): Promise<TestReport> {
  const { host, store, workspace, options, signal } = trial;
  const level = sandboxLevelOf({ options, sandbox: await chooseSandbox(options.sandbox) });
  const limitMs = options.commandTimeoutSeconds * 1000;
  const mayBeCut = await canBeInterrupted(workspace.root, command);
  const snapshot = await workspace.snapshot();
  return workspace.withScratch(snapshot, { carry: options.carry, signal }, (copy) =>
    runTests({
      command,
      root: copy.root,
      workspaceRoot: workspace.root,
      junit: options.junit,
      executor: level ? sandboxExecutor(() => testConfinement(trial, level, copy)) : directExecutor,
      timeoutMs: mayBeCut ? Math.min(TRIAL_MS, limitMs) : limitMs,
      assetsDir: host.assetsDir,
      cacheDir: store.buildCacheFolder,
      signal,
    }),
  );
}

/** Tests that fail are no fault of the command. */
function faultIn(report: TestReport, command: string): string | undefined {
  const { ending, exitCode, runners, tests, gap } = report;
  if (ending === 'setup-fault') return `${quoted(command)} could not be run. ${gap}`;
  if (ending === 'timeout' || tests.length > 0) return undefined;
  if (exitCode === 0) return runners.length > 0 ? `${quoted(command)} found no test.` : undefined;
  const failed = `${quoted(command)} failed, and named no test.`;
  const error = quotedError(report);
  return error ? `${failed} It printed ${error}.` : failed;
}
