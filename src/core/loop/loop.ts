import type { Stop } from '../domain/events';
import type { RunRequest } from '../domain/session';
import type { RunContext } from '../evidence';
import { isPlanning } from '../state';
import { waiveById } from '../verdict';
import { type Agent, startAgent } from './agent';
import { type Escalations, runCalls } from './calls';
import { delegateTo } from './delegation';
import { Halt } from './halt';
import { Nudges } from './nudges';
import { proposeAsPlan } from './planning';
import { tellFolderRules } from './project-rules';
import { judgeProposal } from './proposal';
import { StallDetector } from './stall';
import { withWrapUp } from './wrap-up';

const ESCALATIONS: Escalations = { delegate: delegateTo, propose: judgeProposal };

/** Runs turns until there is a reason to stop. Rejects only if the store cannot be written. */
export async function runLoop(run: RunContext, request: RunRequest): Promise<Stop> {
  const agent = startAgent(run, request);
  try {
    const stop = await work(agent, request);
    return stop.reason === 'budget' ? await withWrapUp(agent, stop, request.signal) : stop;
  } finally {
    await agent.close();
  }
}

async function work(agent: Agent, request: RunRequest): Promise<Stop> {
  try {
    // Both run tests, and depend on the kind that the plan will set.
    if (!isPlanning(agent.run.log.state)) {
      await waiveBeforeEdits(agent, request.decisions?.waive ?? []);
      agent.secondOpinion.start(agent);
    }
    return await takeTurns(agent);
  } catch (error) {
    if (request.signal.aborted) {
      return { reason: 'cancelled', detail: 'You stopped the run. Its edits are still in place.' };
    }
    const cause: unknown = agent.signal.aborted ? agent.signal.reason : error;
    if (cause instanceof Halt) return cause.stop;
    throw error;
  }
}

/** The user took these ids from the files as they are now. */
async function waiveBeforeEdits({ run, budget, gatherer }: Agent, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const checks = await budget.offTheClock(() => gatherer.gather());
  await waiveById(run, checks, ids);
}

async function takeTurns(agent: Agent): Promise<Stop> {
  const { run, budget, signal, toolbox } = agent;
  const stall = new StallDetector(toolbox);
  const nudges = new Nudges(toolbox.names);
  const foldersWithoutRules = new Set<string>();
  const tell = (text: string, forUser?: string): void =>
    run.log.record({ type: 'message', from: 'harness', text, forUser });

  for (;;) {
    signal.throwIfAborted();
    budget.checkBeforeTurn();
    if (run.log.state.unread) stall.reset();
    const reply = await agent.model.takeTurn();

    const nudge = nudges.after(reply);
    if (nudge) {
      tell(nudge);
    } else if (reply.actions.length === 0 && isPlanning(run.log.state)) {
      const stop = proposeAsPlan(run.log, reply.text);
      if (stop) return stop;
    } else if (reply.actions.length === 0) {
      // Plain text with no call is the model's way to say that it is done.
      const { stop, result } = await judgeProposal(agent, { status: 'done', summary: reply.text });
      if (result.status === 'failed') tell(result.output, result.forUser);
      if (stop) return stop;
    } else {
      const stop = await runCalls(agent, reply.actions, toolbox, ESCALATIONS);
      if (stop) return stop;
      signal.throwIfAborted();
      await tellFolderRules(run, reply.actions, foldersWithoutRules);
      const warning = stall.after(reply.actions);
      if (warning) tell(warning);
    }
  }
}
