import type { Stop } from '../domain/events';
import type { ToolCall } from '../domain/model';
import type { Action } from '../domain/state';
import type { Brief, Proposal, Toolbox, ToolContext, ToolResult } from '../tools';
import { counted } from '../util/wording';
import type { Agent } from './agent';
import { budgetSpent } from './budget';
import { Halt } from './halt';

/** A tool's result, and the end of the run if that follows from it. */
export interface Consequence {
  result: ToolResult;
  stop?: Stop;
}

/** What the main agent's tools may ask of the loop, and a sub-agent's may not. */
export interface Escalations {
  delegate(agent: Agent, callId: string, brief: Brief): Promise<Consequence>;
  propose(agent: Agent, proposal: Proposal): Promise<Consequence>;
}

const PARALLEL_READS = 16;

/** Runs one reply's calls. Each gets exactly one result, even after a reason to stop. */
export async function runCalls(
  agent: Agent,
  actions: Action[],
  toolbox: Toolbox,
  escalations: Partial<Escalations> = {},
): Promise<Stop | undefined> {
  const { run, gatherer, signal, budget, window } = agent;
  const calls = actions.map(({ call }) => call);
  // A sub-agent's calls are not counted: the call that started it has paid for them.
  const isSubAgent = actions.some(({ thread }) => thread !== undefined);
  const affordable = new Set(
    isSubAgent ? calls : calls.slice(0, calls.length - budget.callsTooMany),
  );
  const lastFinish = calls.findLast((call) => toolbox.timingOf(call) === 'last');
  let stop: Stop | undefined;

  function stopRun(reason: Stop): void {
    stop ??= reason;
  }

  async function escalate(work: Promise<Consequence> | undefined): Promise<ToolResult> {
    if (!work) return { status: 'failed', output: 'A sub-agent cannot do this.' };
    const consequence = await work.catch(consequenceOfHalt);
    if (consequence.stop) stopRun(consequence.stop);
    return consequence.result;
  }

  function contextFor(call: ToolCall): ToolContext {
    return {
      run,
      gatherer,
      signal,
      callId: call.id,
      outputLimit: window.outputLimit(calls.length),
      stop: stopRun,
      offTheClock: (work) => budget.offTheClock(work),
      delegate: (brief) => escalate(escalations.delegate?.(agent, call.id, brief)),
      propose: (proposal) => escalate(escalations.propose?.(agent, proposal)),
    };
  }

  function skip({ id }: ToolCall, why: string): void {
    run.log.record({ type: 'action-ended', id, status: 'failed', output: `Not run: ${why}` });
  }

  async function runCall(call: ToolCall): Promise<void> {
    const isFinish = toolbox.timingOf(call) === 'last';
    if (!isFinish && !affordable.has(call)) {
      stopRun(budgetSpent(counted(run.log.state.options.maxToolCalls, 'tool call')));
    }
    if (stop || signal.aborted) {
      skip(call, 'the run stopped first.');
    } else if (isFinish && call !== lastFinish) {
      skip(call, 'a later finish in the same reply replaces it.');
    } else {
      await toolbox.execute(call, contextFor(call));
    }
  }

  for (const batch of batchesOf(calls, toolbox)) await Promise.all(batch.map(runCall));
  return stop;
}

function consequenceOfHalt(error: unknown): Consequence {
  if (!(error instanceof Halt)) throw error;
  return { stop: error.stop, result: { status: 'failed', output: error.message } };
}

/** Neighbouring reads run together, the rest alone and in order, and a finish last. */
export function batchesOf(calls: ToolCall[], toolbox: Toolbox): ToolCall[][] {
  const batches: ToolCall[][] = [];
  const finishes: ToolCall[][] = [];
  let reads: ToolCall[] = [];
  for (const call of calls) {
    const timing = toolbox.timingOf(call);
    if (timing === 'last') {
      finishes.push([call]);
    } else if (timing === 'ordered') {
      batches.push([call]);
      reads = [];
    } else if (reads.length > 0 && reads.length < PARALLEL_READS) {
      reads.push(call);
    } else {
      reads = [call];
      batches.push(reads);
    }
  }
  return [...batches, ...finishes];
}
