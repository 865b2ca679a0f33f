import type { Stop } from '../domain/events';
import type { Action } from '../domain/state';
import { counted } from '../util/wording';
import {
  type Brief,
  executeCall,
  type Proposal,
  type Tool,
  type ToolContext,
  type ToolResult,
} from '../tools';
import type { Agent } from './agent';
import { spent } from './budget';

/** A tool's result, and the end of the run if that follows from it. */
export interface Consequence {
  result: ToolResult;
  stop?: Stop;
}

export interface Escalations {
  delegate(agent: Agent, callId: string, brief: Brief): Promise<Consequence>;
  propose(agent: Agent, proposal: Proposal): Promise<Consequence>;
}

const PARALLEL_READS = 16;

/** Runs one reply's calls: neighbouring reads together, the rest in order, a finish last. Each gets exactly one result. */
export async function runCalls(
  agent: Agent,
  actions: Action[],
  tools: Tool[],
  escalations?: Escalations,
): Promise<Stop | undefined> {
  const { run, gatherer, signal, budget, window } = agent;
  const timingOf = ({ call }: Action): Tool['timing'] =>
    tools.find(({ name }) => name === call.name)?.timing ?? 'parallel';
  const skip = ({ call }: Action, why: string): void =>
    run.log.record({
      type: 'action-ended',
      id: call.id,
      status: 'failed',
      output: `Not run: ${why}`,
    });
  let stop: Stop | undefined;
  const follow = async (escalating: Promise<Consequence> | undefined): Promise<ToolResult> => {
    const consequence = await escalating;
    stop ??= consequence?.stop;
    return consequence?.result ?? { status: 'failed', output: 'A sub-agent cannot do this.' };
  };
  const contextFor = ({ call }: Action): ToolContext => ({
    run,
    gatherer,
    signal,
    callId: call.id,
    outputLimit: window.outputLimit(actions.length),
    stop: (reason) => (stop ??= reason),
    offTheClock: (work) => budget.offTheClock(work),
    delegate: (brief) => follow(escalations?.delegate(agent, call.id, brief)),
    propose: (proposal) => follow(escalations?.propose(agent, proposal)),
  });

  const finishes = actions.filter((action) => timingOf(action) === 'last');
  const affordable = new Set(actions.slice(0, actions.length - budget.callsTooMany));
  const others = actions.filter((action) => timingOf(action) !== 'last');
  for (const batch of [...batchesOf(others, timingOf), ...finishes.map((action) => [action])]) {
    await Promise.all(
      batch.map(async (action) => {
        if (!affordable.has(action) && timingOf(action) !== 'last')
          stop ??= spent(counted(run.log.state.options.maxToolCalls, 'tool call'));
        if (stop || signal.aborted) skip(action, 'the run stopped first.');
        else if (timingOf(action) === 'last' && action !== finishes.at(-1))
          skip(action, 'a later finish in the same reply replaces it.');
        else await executeCall(action.call, tools, contextFor(action));
      }),
    );
  }
  return stop;
}

function batchesOf(actions: Action[], timingOf: (action: Action) => Tool['timing']): Action[][] {
  const batches: Action[][] = [];
  let reads: Action[] | undefined;
  for (const action of actions) {
    if (timingOf(action) !== 'parallel') reads = void batches.push([action]);
    else if (reads && reads.length < PARALLEL_READS) reads.push(action);
    else batches.push((reads = [action]));
  }
  return batches;
}
