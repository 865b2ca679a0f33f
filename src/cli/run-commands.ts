import { UsageError } from '../core/domain/errors';
import type { Host, Models } from '../core/domain/ports';
import type { RunResult } from '../core/domain/result';
import type { RunListing, RunRequest, Session } from '../core/domain/session';
import {
  DEMO_TASK,
  demoModel,
  isPlanning,
  openRun,
  startCheck,
  startFix,
  startQuestion,
} from '../core/session';
import { answerStopHook } from './agent-hooks/stop-hook';
import { type Conversation, conversationFor } from './conversation';
import { copyExample } from './example';
import { EXIT, exitStatusOf } from './exit-status';
import { decisionsOf, type Flags, optionsOf } from './flags';
import { cancellation, hostFor } from './host';
import { serversOf } from './mcp-config';
import { chooseModel, modelsOf } from './models';
import { reviewPlan } from './plan-review';
import { type Reporter, reporterFor } from './reporter';
import { printLines } from './terminal';

/** What the steps of one command share. */
interface Invocation {
  flags: Flags;
  host: Host;
  reporter: Reporter;
  signal: AbortSignal;
  conversation?: Conversation;
}

export function fix(flags: Flags, task = ''): Promise<number> {
  const choice = chooseModel(optionsOf(flags));
  return runTask({ ...flags, ...choice }, task, modelsOf(choice));
}

export function ask(flags: Flags, question = ''): Promise<number> {
  const choice = chooseModel(optionsOf(flags));
  return runTask({ ...flags, ...choice }, question, modelsOf(choice), startQuestion);
}

export async function demo(given: Flags): Promise<number> {
  const flags = { ...given, cwd: await copyExample() };
  if (!flags.json) printLines([`The example is in ${flags.cwd}`]);
  const hasModel = chooseModel(optionsOf(flags)).model !== undefined;
  if (hasModel) return fix(flags, DEMO_TASK);
  const primary = demoModel();
  const scripted = { ...flags, model: primary.name, followUp: false, usualMcpConfig: undefined };
  return runTask(scripted, DEMO_TASK, { primary });
}

async function runTask(
  flags: Flags,
  goal: string,
  models: Models,
  start: typeof startFix = startFix,
): Promise<number> {
  const invocation = invocationOf(flags);
  const { host, signal } = invocation;
  const options = optionsOf(flags);
  const servers = await serversOf(flags);
  const session = await start(host, { root: flags.cwd, goal, options, signal });
  const decisions = decisionsOf(flags);
  return converse(invocation, session, { models, servers, signal, fresh: flags.fresh, decisions });
}

export async function resume(flags: Flags, runId?: string): Promise<number> {
  const invocation = invocationOf(flags);
  const { host, signal } = invocation;
  // A question that has its answer goes on only with a further one.
  const fits = ({ kind, outcome }: RunListing): boolean =>
    kind === 'fix' || (kind === 'ask' && (outcome !== 'answered' || flags.message !== undefined));
  const session = await openRun(host, { root: flags.cwd, runId, fits });
  const options = optionsOf(flags);
  // A run with one of VS Code's models has no endpoint to go on with.
  const hasEndpoint = session.state.options.baseUrl !== undefined;
  const choice = hasEndpoint
    ? chooseModel(options, session.state.options)
    : chooseModel(optionsOf({ ...flags, ...flags.usual }), session.state.options);
  const request = {
    models: modelsOf(choice),
    servers: await serversOf(flags, session.state.options.mcpConfig),
    signal,
    fresh: flags.fresh,
    message: flags.message,
    plan: flags.acceptPlan ? { accepted: true } : undefined,
    options: { ...options, ...choice },
    decisions: decisionsOf(flags),
  };
  return converse(invocation, session, request);
}

/** Lets the model work, and again for each follow-up. Resolves to the last exit status. */
async function converse(
  invocation: Invocation,
  session: Session,
  first: RunRequest,
): Promise<number> {
  const { reporter, signal, conversation } = invocation;
  reporter.begin(session);
  conversation?.begin(session);
  let request = first;
  for (;;) {
    const result = await session.run(request).finally(() => conversation?.stop());
    const status = await reportResult(invocation, session, result);
    const answer = await answerTo(result, invocation);
    if (!answer) return result.plan && signal.aborted ? EXIT.cancelled : status;
    const { models, servers, fresh, decisions } = request;
    // No test has run before a plan is accepted, so these are still to be applied.
    request = { models, servers, signal, ...(result.plan && { fresh, decisions }), ...answer };
  }
}

/** Undefined if the user has no more to say, or is not there. */
async function answerTo(
  result: RunResult,
  { flags, host: { user }, signal, conversation }: Invocation,
): Promise<Partial<RunRequest> | undefined> {
  if (result.plan) return user && reviewPlan(result.plan, { user, signal, cwd: flags.cwd });
  const message = flags.followUp ? await conversation?.followUp(result, signal) : undefined;
  return message === undefined ? undefined : { message };
}

export async function verify(flags: Flags, runId?: string): Promise<number> {
  const invocation = invocationOf(flags);
  const fits = ({ kind }: RunListing): boolean => kind !== 'ask';
  const session = await openRun(invocation.host, { root: flags.cwd, runId, fits });
  return judge(invocation, session);
}

export async function check(flags: Flags): Promise<number> {
  if (flags.stopHook) return answerStopHook(flags);
  if (flags.agent || flags.turnStart) {
    throw new UsageError('--agent and --turn-start go with --stop-hook.');
  }
  return (await checkChange(flags)).status;
}

export async function checkChange(flags: Flags): Promise<{ session: Session; status: number }> {
  const invocation = invocationOf(flags);
  const { host, signal } = invocation;
  const options = optionsOf(flags);
  const session = await startCheck(host, { root: flags.cwd, base: flags.base, options, signal });
  return { session, status: await judge(invocation, session) };
}

function invocationOf(flags: Flags): Invocation {
  const conversation = conversationFor(flags);
  const reporter = reporterFor(flags, conversation);
  const host = hostFor(flags, reporter, conversation);
  return { flags, host, reporter, conversation, signal: cancellation() };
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
  await reporter.pause?.();
  if (flags.explain && !isPlanning(session.state) && result.stopReason !== 'journal-error') {
    reporter.progress?.({ type: 'activity', text: 'Taking each hunk back' });
    const explanation = await session.explain({ signal, budgetSeconds: flags.explainSeconds });
    reporter.end(session, result, explanation);
  } else {
    reporter.end(session, result);
  }
  const wasAskedFor = session.state.mode === 'ask' && result.outcome === 'answered';
  return wasAskedFor ? EXIT.success : exitStatusOf(result);
}
