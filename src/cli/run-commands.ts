import type { Host, Models } from '../core/domain/ports';
import type { RunResult } from '../core/domain/result';
import type { Session } from '../core/domain/session';
import { DEMO_TASK, demoModel, openRun, startCheck, startFix } from '../core/session';
import { copyExample } from './example';
import { exitStatusOf } from './exit-status';
import { decisionsOf, type Flags, optionsOf } from './flags';
import { cancellation, hostFor } from './host';
import { chooseModel, modelsOf } from './models';
import { type Reporter, reporterFor } from './reporter';
import { answerStopHook } from './stop-hook';
import { printLines } from './terminal';

/** What the steps of one command share. */
interface Invocation {
  flags: Flags;
  host: Host;
  reporter: Reporter;
  signal: AbortSignal;
}

export function fix(flags: Flags, task = ''): Promise<number> {
  const choice = chooseModel(optionsOf(flags));
  return runTask({ ...flags, ...choice }, task, modelsOf(choice));
}

export async function demo(given: Flags): Promise<number> {
  const flags = { ...given, cwd: await copyExample() };
  if (!flags.json) printLines([`The example is in ${flags.cwd}`]);
  const hasModel = chooseModel(optionsOf(flags)).model !== undefined;
  if (hasModel) return fix(flags, DEMO_TASK);
  const primary = demoModel();
  return runTask({ ...flags, model: primary.name }, DEMO_TASK, { primary });
}

async function runTask(flags: Flags, goal: string, models: Models): Promise<number> {
  const invocation = invocationOf(flags);
  const { host, reporter, signal } = invocation;
  const options = optionsOf(flags);
  const session = await startFix(host, { root: flags.cwd, goal, options, signal });
  reporter.begin(session);
  const decisions = decisionsOf(flags);
  const result = await session.run({ models, signal, fresh: flags.fresh, decisions });
  return reportResult(invocation, session, result);
}

export async function resume(flags: Flags, runId?: string): Promise<number> {
  const invocation = invocationOf(flags);
  const { host, reporter, signal } = invocation;
  const session = await openRun(host, { root: flags.cwd, runId, mode: 'fix' });
  const options = optionsOf(flags);
  const choice = chooseModel(options, session.state.options);
  const request = {
    models: modelsOf(choice),
    signal,
    fresh: flags.fresh,
    message: flags.message,
    options: { ...options, ...choice },
    decisions: decisionsOf(flags),
  };
  reporter.begin(session);
  const result = await session.run(request);
  return reportResult(invocation, session, result);
}

export async function verify(flags: Flags, runId?: string): Promise<number> {
  const invocation = invocationOf(flags);
  const session = await openRun(invocation.host, { root: flags.cwd, runId });
  return judge(invocation, session);
}

export async function check(flags: Flags): Promise<number> {
  if (flags.stopHook) return answerStopHook(flags);
  const invocation = invocationOf(flags);
  const { host, signal } = invocation;
  const options = optionsOf(flags);
  const session = await startCheck(host, { root: flags.cwd, base: flags.base, options, signal });
  return judge(invocation, session);
}

function invocationOf(flags: Flags): Invocation {
  const reporter = reporterFor(flags);
  return { flags, host: hostFor(flags, reporter), reporter, signal: cancellation() };
}

async function judge(invocation: Invocation, session: Session): Promise<number> {
  const { flags, reporter, signal } = invocation;
  reporter.begin(session);
  const result = await session.verify({
    signal,
    fresh: flags.fresh,
    options: optionsOf(flags),
    decisions: decisionsOf(flags),
  });
  return reportResult(invocation, session, result);
}

/** Resolves to the exit status. */
async function reportResult(
  { flags, reporter, signal }: Invocation,
  session: Session,
  result: RunResult,
): Promise<number> {
  if (flags.explain && result.stopReason !== 'journal-error') {
    reporter.progress?.({ type: 'activity', text: 'Taking each hunk back' });
    const explanation = await session.explain({ signal, budgetSeconds: flags.explainSeconds });
    reporter.end(session, result, explanation);
  } else {
    reporter.end(session, result);
  }
  return exitStatusOf(result);
}
