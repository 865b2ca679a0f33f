import { SUB_AGENT_INSTRUCTIONS } from '../context';
import type { Brief, Toolbox, ToolResult } from '../tools';
import type { Agent } from './agent';
import { type Consequence, runCalls } from './calls';
import { Halt } from './halt';
import { Nudges } from './nudges';
import { StallDetector } from './stall';

const MAX_TURNS = 12;
const LAST_TURN = 'This is your last turn. Reply with what you have found, and call no tool.';

/** A read-only sub-agent with a clean context. Its text reply is the result of the call. */
export async function delegateTo(agent: Agent, thread: string, brief: Brief): Promise<Consequence> {
  const { log } = agent.run;
  const toolbox = agent.toolbox.readOnly();
  const task = `Goal: ${brief.goal}\nReply with: ${brief.output}\nBoundaries: ${brief.boundaries}`;
  log.record({
    type: 'briefed',
    thread,
    instructions: SUB_AGENT_INSTRUCTIONS,
    tools: toolbox.specs(),
  });
  log.record({ type: 'message', thread, from: 'task', text: task });
  try {
    return { result: await takeTurns(agent, thread, toolbox) };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    // A stall ends only the sub-agent. A spent budget or a failed service ends the whole run.
    const stop = error.stop.reason === 'stalled' ? undefined : error.stop;
    return { result: noAnswer(error.message), stop };
  }
}

async function takeTurns(agent: Agent, thread: string, toolbox: Toolbox): Promise<ToolResult> {
  const stall = new StallDetector(toolbox);
  // Any tool of the run counts: a call written as text is no answer, whichever tool it names.
  const nudges = new Nudges(agent.toolbox.names);
  const tell = (text: string): void =>
    agent.run.log.record({ type: 'message', thread, from: 'harness', text });

  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    if (turn === MAX_TURNS) tell(LAST_TURN);
    const reply = await agent.model.takeTurn(thread);
    const nudge = nudges.after(reply);
    if (!nudge && reply.actions.length === 0) return { output: reply.text };
    const stop = await runCalls(agent, reply.actions, toolbox);
    if (stop) throw new Halt(stop);
    const warning = nudge ?? stall.after(reply.actions);
    if (warning) tell(warning);
  }
  return noAnswer(`it reached its limit of ${MAX_TURNS} turns.`);
}

function noAnswer(why: string): ToolResult {
  return {
    status: 'failed',
    output: `The sub-agent gave no answer: ${why}\nSearch yourself, or give it a narrower goal.`,
  };
}
