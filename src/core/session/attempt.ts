import type { Attachment } from '../domain/attachments';
import { Interruption } from '../domain/errors';
import type { Stop } from '../domain/events';
import type { RunOptions } from '../domain/options';
import type { Recorder } from '../domain/ports';
import type { JudgingRequest, RunRequest, VerifyRequest } from '../domain/session';
import { chooseSandbox, observe, type RunContext } from '../evidence';
import { runLoop } from '../loop';
import { isPlanning, pendingPlan } from '../state';
import { measureForResult } from '../strength/foreground';
import { PLAN_STOP } from '../tools';
import { applyEarlierDecisions, verify } from '../verdict';
import { brief } from './briefing';
import { followHead } from './check-base';
import { announceFollowUp, beginFollowUp, dropAnsweredFollowUp } from './follow-up';
import { mergeOptions, refuseOversizeText } from './options';
import { acceptPlan, decidedPlan, sendPlanBack } from './plan-decision';
import { prune } from './prune';
import { resultOf } from './result';
import { withToolServers } from './tool-servers';

interface Attempt {
  /** Settles what is claimed, while the state still says how the last attempt ended. */
  chooseBase(): Promise<void>;
  work(earlierOptions: RunOptions): Promise<Stop>;
}

/** Lets the model work on the task until the run stops. To be called under the lock. */
export function attemptWithModel(run: RunContext, request: RunRequest): Promise<void> {
  const options = { ...request.options };
  if (request.strengthens) delete options.kind;
  // The model may finish in a later attempt, so what the user accepts is kept with the options.
  const accepted = request.decisions?.acceptTestChanges ?? [];
  if (accepted.length > 0) options.acceptTestChanges = accepted;

  const plan = decidedPlan(run.log.state, request);
  const acceptedPlan = request.plan?.accepted ? plan : undefined;
  if (acceptedPlan) {
    options.kind = acceptedPlan.kind;
    options.scope = acceptedPlan.scope;
  }

  const { message = '' } = request;
  let isFollowUp = false;

  async function chooseBase(): Promise<void> {
    isFollowUp = await beginFollowUp(run, request);
  }

  async function work(earlierOptions: RunOptions): Promise<Stop> {
    if (acceptedPlan) acceptPlan(run, acceptedPlan);
    else if (plan) sendPlanBack(run, plan);
    else if (pendingPlan(run.log.state)) return PLAN_STOP;

    const stop = await withToolServers(run, request, async (equipped) => {
      await brief(equipped, earlierOptions);
      if (isFollowUp) announceFollowUp(run);
      sendMessage(run, message, request.attachments);
      return runLoop(equipped, request);
    });
    // A finish has just rehashed the files, and the verdict must be for what it saw.
    if (stop.reason !== 'finished' || stop.answered) await observe(run);
    return stop;
  }

  return recordAttempt(run, { ...request, options }, { chooseBase, work });
}

/** Judges the files as they are. To be called under the lock. */
export function attemptWithoutModel(run: RunContext, request: VerifyRequest): Promise<void> {
  return recordAttempt(run, request, {
    async chooseBase() {
      dropAnsweredFollowUp(run);
      await followHead(run);
    },
    work: () => verify(run, request),
  });
}

export function sendMessage(
  { log }: RunContext,
  text: string,
  attachments: Attachment[] = [],
): void {
  refuseOversizeText('The message', text);
  if (text.trim() !== '' || attachments.length > 0) recordMessage(log, 'user', text, attachments);
}

export function recordMessage(
  log: Recorder,
  from: 'task' | 'user',
  text: string,
  attachments: Attachment[],
): void {
  log.record({ type: 'message', from, text, ...(attachments.length > 0 && { attachments }) });
}

function withTrueCause(stop: Stop, signal: AbortSignal): Stop {
  const cause: unknown = signal.reason;
  if (stop.reason !== 'cancelled' || !(cause instanceof Interruption)) return stop;
  return { ...stop, detail: cause.message, interrupted: true };
}

/** An attempt is the part of a run between one `resumed` event and the next `stopped`. */
async function recordAttempt(
  run: RunContext,
  request: JudgingRequest,
  attempt: Attempt,
): Promise<void> {
  const { log } = run;
  const earlierOptions = log.state.options;
  const { sandbox: mode } = mergeOptions(earlierOptions, request.options);
  const sandbox = await chooseSandbox(mode, log.state.sandbox);
  await attempt.chooseBase();
  // A follow-up can change the kind.
  const options = mergeOptions(log.state.options, request.options);
  const optionsChanged = JSON.stringify(options) !== JSON.stringify(earlierOptions);
  if (optionsChanged) log.record({ type: 'configured', options });
  log.record({ type: 'resumed' });
  log.record({ type: 'sandboxed', sandbox });
  await applyEarlierDecisions(run, request.decisions ?? {});

  const stop = withTrueCause(await attempt.work(earlierOptions), request.signal);
  const wasJudged = (stop.reason === 'finished' && !stop.answered) || stop.reason === 'needs-user';
  if (wasJudged && !isPlanning(log.state)) await measureForResult(run, request);

  // What was accepted in advance has become waivers, which lapse when their findings change.
  if (stop.reason === 'finished' && !stop.answered && options.acceptTestChanges.length > 0) {
    log.record({ type: 'configured', options: { ...log.state.options, acceptTestChanges: [] } });
  }
  const isVerified = resultOf({ ...log.state, stop }).verdict === 'verified';
  log.record({ type: 'stopped', stop, verified: isVerified });
  await log.flush();
  // A store that stays too large is no reason to lose a result.
  await prune(run).catch(() => undefined);
}
