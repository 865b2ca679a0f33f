// The second model's turns.
import { ContextWindow } from '../../context';
import type { Stop } from '../../domain/events';
import type { Model } from '../../domain/model';
import type { RunContext } from '../../evidence';
import { type Proposal, type Tool, Toolbox, toolboxFor } from '../../tools';
import type { Agent } from '../agent';
import { Budget } from '../budget';
import { type Consequence, type Escalations, runCalls } from '../calls';
import { Halt } from '../halt';
import { ModelClient } from '../model-client';
import { Nudges } from '../nudges';
import { StallDetector } from '../stall';
import { additionsOf, attachmentsOf, INSTRUCTIONS, taskOf } from './briefing';
import { collectTests, tryOnOldSource } from './tests';

const FINISHED: Stop = { reason: 'finished', detail: 'The second model is done.' };

export class Writer {
  readonly #agent: Agent;
  #wasSentBack = false;
  #additionsTold = 0;

  constructor(
    private readonly first: Agent,
    side: RunContext,
    model: Model,
    signal: AbortSignal,
  ) {
    const budget = new Budget(side.log);
    const window = new ContextWindow(side.log);
    this.#agent = {
      ...first,
      run: side,
      signal,
      budget,
      window,
      toolbox: new Toolbox(toolboxFor(side).tools.flatMap((tool) => this.#adapt(tool))),
      model: new ModelClient({ run: side, models: { primary: model }, window, budget, signal }),
    };
  }

  /** Resolves to the reason why it ended. Rejects if the run is stopped, or its budget is spent. */
  async work(): Promise<Stop> {
    const { run, toolbox, budget } = this.#agent;
    run.log.record({ type: 'briefed', instructions: INSTRUCTIONS, tools: toolbox.specs() });
    const { state } = this.first.run.log;
    run.log.record({
      type: 'message',
      from: 'task',
      text: taskOf(state),
      attachments: attachmentsOf(state),
    });
    try {
      return await this.#takeTurns();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.#agent.signal.throwIfAborted();
      this.first.budget.checkBeforeRequest();
      return error.stop;
    } finally {
      budget.close();
    }
  }

  async #takeTurns(): Promise<Stop> {
    const agent = this.#agent;
    const stall = new StallDetector(agent.toolbox);
    const nudges = new Nudges(agent.toolbox.names);
    const escalations: Pick<Escalations, 'propose'> = {
      propose: (_, proposal) => this.#judge(proposal),
    };
    for (;;) {
      agent.signal.throwIfAborted();
      this.first.budget.checkBeforeRequest();
      agent.budget.checkBeforeTurn();
      this.#passOnAdditions();
      const reply = await agent.model.takeTurn();

      const nudge = nudges.after(reply);
      if (nudge) {
        this.#tell(nudge);
      } else if (reply.actions.length === 0) {
        const { stop, result } = await this.#judge({ status: 'done', summary: reply.text });
        if (stop) return stop;
        this.#tell(result.output);
      } else {
        const stop = await runCalls(agent, reply.actions, agent.toolbox, escalations);
        if (stop) return stop;
        this.#tell(stall.after(reply.actions));
      }
    }
  }

  /** It gets one more try if none of its tests fails. */
  async #judge({ status }: Proposal): Promise<Consequence> {
    const accepted = { stop: FINISHED, result: { output: 'Accepted.' } };
    if (status === 'blocked' || this.#wasSentBack) return accepted;
    const result = await this.#tryTests();
    if (result.status !== 'failed') return accepted;
    this.#wasSentBack = true;
    return { result };
  }

  async #tryTests(): Promise<Consequence['result']> {
    return tryOnOldSource(this.first, await collectTests(this.first.run, this.#agent.run));
  }

  /** No tool of its own starts a process, which could read the change in the workspace. */
  #adapt(tool: Tool): Tool[] {
    if (tool.name === 'run_tests') {
      const description = 'Run all the test files that you wrote, on the old source.';
      return [{ ...tool, description, run: () => this.#tryTests() }];
    }
    if (tool.name === 'finish') {
      return [{ ...tool, description: 'Hand in your tests, or say that you are blocked.' }];
    }
    return tool.effect === 'external' ? [] : [tool];
  }

  #passOnAdditions(): void {
    const additions = additionsOf(this.first.run.log.state);
    for (const text of additions.slice(this.#additionsTold)) {
      this.#tell(`The user has told the other agent: ${text}`);
    }
    this.#additionsTold = additions.length;
  }

  #tell(text: string | undefined): void {
    if (text) this.#agent.run.log.record({ type: 'message', from: 'harness', text });
  }
}
