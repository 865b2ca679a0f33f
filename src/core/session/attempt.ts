import type { Stop } from '../domain/events';
import type { RunOptions } from '../domain/options';
import type { JudgingRequest, RunRequest, VerifyRequest } from '../domain/session';
import { chooseSandbox, observe, type RunContext } from '../evidence';
import { runLoop } from '../loop';
import { applyEarlierDecisions, verify } from '../verdict';
import { brief } from './briefing';
import { mergeOptions, refuseOversizeText } from './options';
import { prune } from './prune';

/** Lets the model work on the task until the run stops. To be called under the lock. */
export function attemptWithModel(run: RunContext, request: RunRequest): Promise<void> {
  const options = { ...request.options };
  // The model may finish in a later attempt, so what the user accepts is kept with the options.
  const accepted = request.decisions?.acceptTestChanges ?? [];
  if (accepted.length > 0) options.acceptTestChanges = accepted;

  return recordAttempt(run, { ...request, options }, async (earlierOptions) => {
    await brief(run, earlierOptions);
    sendMessage(run, request.message ?? '');
    const stop = await runLoop(run, request);
    // A finish has just rehashed the files, and the verdict must be for what it saw.
    if (stop.reason !== 'finished') await observe(run);
    return stop;
  });
}

/** Judges the files as they are. To be called under the lock. */
export function attemptWithoutModel(run: RunContext, request: VerifyRequest): Promise<void> {
  return recordAttempt(run, request, () => verify(run, request));
}

export function sendMessage({ log }: RunContext, text: string): void {
  refuseOversizeText('The message', text);
  if (text.trim() !== '') log.record({ type: 'message', from: 'user', text });
}

/** An attempt is the part of a run between one `resumed` event and the next `stopped`. */
async function recordAttempt(
  run: RunContext,
  request: JudgingRequest,
  work: (earlierOptions: RunOptions) => Promise<Stop>,
): Promise<void> {
  const { log } = run;
  const earlierOptions = log.state.options;
  const options = mergeOptions(earlierOptions, request.options);
  const sandbox = await chooseSandbox(options.sandbox, log.state.sandbox);
  const optionsChanged = JSON.stringify(options) !== JSON.stringify(earlierOptions);
  if (optionsChanged) log.record({ type: 'configured', options });
  log.record({ type: 'resumed' });
  log.record({ type: 'sandboxed', sandbox });
  await applyEarlierDecisions(run, request.decisions ?? {});

  const stop = await work(earlierOptions);

  // What was accepted in advance has become waivers, which lapse when their findings change.
  if (stop.reason === 'finished' && options.acceptTestChanges.length > 0) {
    log.record({ type: 'configured', options: { ...options, acceptTestChanges: [] } });
  }
  log.record({ type: 'stopped', stop });
  await log.flush();
  // A store that stays too large is no reason to lose a result.
  await prune(run).catch(() => undefined);
}
