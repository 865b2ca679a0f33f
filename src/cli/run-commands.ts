import type { Host, Models } from '../core/domain/ports';
import type { RunResult, Session } from '../core/domain/session';
import { DEMO_TASK, demoModel, openRun, startCheck, startFix } from '../core/session';
import { copyExample } from './example';
import { exitStatusOf } from './exit-status';
import { type Flags, optionsOf, decisionsOf } from './flags';
import { cancellation, hostFor } from './host';
import { chooseModel, modelsOf } from './models';
import { type Reporter, reporterFor } from './reporter';
import { answerStopHook } from './stop-hook';
import { printLines } from './terminal';

export function fix(task: string | undefined, flags: Flags): Promise<number> {
  const choice = chooseModel(optionsOf(flags));
  return runTask(task ?? '', { ...flags, ...choice }, modelsOf(choice));
}

export async function demo(_: string | undefined, given: Flags): Promise<number> {
  const flags = { ...given, cwd: await copyExample() };
  if (!flags.json) printLines([`The example is in ${flags.cwd}`]);
  if (chooseModel(optionsOf(flags)).model !== undefined) return fix(DEMO_TASK, flags);
  const primary = demoModel();
  return runTask(DEMO_TASK, { ...flags, model: primary.name }, { primary });
}

async function runTask(goal: string, flags: Flags, models: Models): Promise<number> {
  const { host, reporter, signal } = setUp(flags);
  const session = await startFix(host, {
    root: flags.cwd,
    goal,
    options: optionsOf(flags),
    signal,
  });
  reporter.begin(session);
  return conclude(
    session,
    await session.run({ models, signal, fresh: flags.fresh, decisions: decisionsOf(flags) }),
    flags,
    reporter,
    signal,
  );
}

export async function resume(runId: string | undefined, flags: Flags): Promise<number> {
  const { host, reporter, signal } = setUp(flags);
  const session = await openRun(host, { root: flags.cwd, runId, kind: 'fix' });
  const choice = chooseModel(optionsOf(flags), session.state.options);
  const request = {
    models: modelsOf(choice),
    signal,
    fresh: flags.fresh,
    message: flags.message,
    options: { ...optionsOf(flags), ...choice },
    decisions: decisionsOf(flags),
  };
  reporter.begin(session);
  return conclude(session, await session.run(request), flags, reporter, signal);
}

export async function verify(runId: string | undefined, flags: Flags): Promise<number> {
  const { host, reporter, signal } = setUp(flags);
  return judge(await openRun(host, { root: flags.cwd, runId }), flags, reporter, signal);
}

export async function check(_: string | undefined, flags: Flags): Promise<number> {
  if (flags.stopHook) return answerStopHook(flags);
  const { host, reporter, signal } = setUp(flags);
  return judge(
    await startCheck(host, {
      root: flags.cwd,
      base: flags.base,
      options: optionsOf(flags),
      signal,
    }),
    flags,
    reporter,
    signal,
  );
}

function setUp(flags: Flags): { host: Host; reporter: Reporter; signal: AbortSignal } {
  const reporter = reporterFor(flags);
  return { host: hostFor(flags, reporter), reporter, signal: cancellation() };
}

async function judge(
  session: Session,
  flags: Flags,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<number> {
  reporter.begin(session);
  return conclude(
    session,
    await session.verify({
      signal,
      fresh: flags.fresh,
      options: optionsOf(flags),
      decisions: decisionsOf(flags),
    }),
    flags,
    reporter,
    signal,
  );
}

async function conclude(
  session: Session,
  result: RunResult,
  flags: Flags,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<number> {
  const explains = flags.explain && result.stopReason !== 'journal-error';
  if (explains) reporter.progress({ type: 'activity', text: 'Taking each hunk back' });
  reporter.end(
    result,
    explains ? await session.explain({ signal, budgetSeconds: flags.explainSeconds }) : undefined,
  );
  return exitStatusOf(result);
}
