import type { Stop } from '../domain/events';
import type { RunContext } from '../evidence';
import { TOOLS } from '../tools';
import { type Agent, type LoopRequest, startAgent } from './agent';
import { runCalls } from './calls';
import { delegateTo } from './delegation';
import { Halt } from './halt';
import { Nudges } from './nudges';
import { judgeProposal } from './proposal';
import { StallDetector } from './stall';
import { withWrapUp } from './wrap-up';

/** Runs turns until there is a reason to stop. Only a store that cannot be written makes this reject. */
export async function runLoop(run: RunContext, request: LoopRequest): Promise<Stop> {
  const { signal: cancel } = request;
  const agent = startAgent(run, request);
  try {
    const stop = await takeTurns(agent).catch((error: unknown) => stopBehind(error, agent, cancel));
    return stop.reason === 'budget' ? await withWrapUp(agent, stop, cancel) : stop;
  } finally {
    await agent.close();
  }
}

async function takeTurns(agent: Agent): Promise<Stop> {
  const {
    run: { log },
    budget,
    signal,
  } = agent;
  const stall = new StallDetector();
  const nudges = new Nudges();
  const tell = (text: string): void => log.record({ type: 'message', from: 'harness', text });

  for (;;) {
    signal.throwIfAborted();
    budget.checkBeforeTurn();
    if (log.state.unread) stall.reset();
    const reply = await agent.model.takeTurn();

    const nudge = nudges.after(reply);
    if (nudge) {
      tell(nudge);
    } else if (reply.actions.length === 0) {
      const { stop, result } = await judgeProposal(agent, { status: 'done', summary: reply.text });
      if (result.status === 'failed') tell(result.output);
      if (stop) return stop;
    } else {
      const stop = await runCalls(agent, reply.actions, TOOLS, {
        delegate: delegateTo,
        propose: judgeProposal,
      });
      if (stop) return stop;
      signal.throwIfAborted();
      const warning = stall.after(reply.actions);
      if (warning) tell(warning);
    }
  }
}

function stopBehind(error: unknown, agent: Agent, cancel: AbortSignal): Stop {
  if (cancel.aborted)
    return { reason: 'cancelled', detail: 'You stopped the run. Its edits are still in place.' };
  const cause: unknown = agent.signal.aborted ? agent.signal.reason : error;
  if (cause instanceof Halt) return cause.stop;
  throw error;
}
