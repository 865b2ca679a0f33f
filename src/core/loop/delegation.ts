import { SUB_AGENT_INSTRUCTIONS } from '../context';
import { type Brief, READING_TOOLS, specsOf } from '../tools';
import type { Agent } from './agent';
import { type Consequence, runCalls } from './calls';
import { Halt } from './halt';
import { Nudges } from './nudges';
import { StallDetector } from './stall';

const MAX_TURNS = 12;

/** A read-only sub-agent with a clean context. Its text reply is the result of the call. */
export async function delegateTo(
  agent: Agent,
  thread: string,
  { goal, output, boundaries }: Brief,
): Promise<Consequence> {
  const { log } = agent.run;
  const gaveUp = (why: string): Consequence['result'] => ({
    status: 'failed',
    output: `The sub-agent gave no answer: ${why}\nSearch yourself, or give it a narrower goal.`,
  });
  const tell = (text: string): void =>
    log.record({ type: 'message', thread, from: 'harness', text });
  log.record({
    type: 'briefed',
    thread,
    instructions: SUB_AGENT_INSTRUCTIONS,
    tools: specsOf(READING_TOOLS),
  });
  log.record({
    type: 'message',
    thread,
    from: 'task',
    text: `Goal: ${goal}\nReply with: ${output}\nBoundaries: ${boundaries}`,
  });
  const stall = new StallDetector();
  const nudges = new Nudges();
  try {
    for (let turn = 1; turn <= MAX_TURNS; turn++) {
      if (turn === MAX_TURNS)
        tell('This is your last turn. Reply with what you have found, and call no tool.');
      const reply = await agent.model.takeTurn(thread);
      const nudge = nudges.after(reply);
      if (!nudge && reply.actions.length === 0) return { result: { output: reply.text } };
      const stop = await runCalls(agent, reply.actions, READING_TOOLS);
      if (stop) throw new Halt(stop);
      const warning = nudge ?? stall.after(reply.actions);
      if (warning) tell(warning);
    }
    return { result: gaveUp(`it reached its limit of ${MAX_TURNS} turns.`) };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    // Its stall is its own. A spent budget or a failed service is the whole run's.
    return {
      result: gaveUp(error.message),
      stop: error.stop.reason === 'stalled' ? undefined : error.stop,
    };
  }
}
