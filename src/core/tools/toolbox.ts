import type { ToolCall, ToolSpec } from '../domain/model';
import type { RunContext } from '../evidence';
import { isPlanning } from '../state';
import { applyDiffTool } from './apply-diff';
import { askUserTool } from './ask-user';
import { delegate } from './delegate';
import { deleteFile } from './delete-file';
import { editFile } from './edit-file';
import { executeCall } from './execute';
import { finish } from './finish';
import { listFiles } from './list-files';
import { moveFile } from './move-file';
import { proposePlan } from './propose-plan';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { runSandboxed } from './run-sandboxed';
import { runTestsTool } from './run-tests';
import { search } from './search';
import { serverTool } from './server-tool';
import { specOf } from './spec';
import type { Timing, Tool, ToolContext } from './tool';
import { updateNotes } from './update-notes';
import { writeFile } from './write-file';

/** The tools of one conversation, and what each declares about its calls. */
export class Toolbox {
  constructor(readonly tools: readonly Tool[]) {}

  get names(): string[] {
    return this.tools.map(({ name }) => name);
  }

  /** As the model is told them. */
  specs(): ToolSpec[] {
    return this.tools.map(specOf);
  }

  /** For a sub-agent. */
  readOnly(): Toolbox {
    return new Toolbox(this.tools.filter(({ effect }) => effect === 'read'));
  }

  /** For a question. A sub-agent only reads, too. */
  forQuestion(): Toolbox {
    const isHarmless = (tool: Tool): boolean =>
      tool.effect === 'read' || tool === delegate || tool === finish;
    return new Toolbox(this.tools.filter(isHarmless));
  }

  /** Until a plan is accepted. What is not in the box cannot be called, whatever is approved. */
  forPlanning(): Toolbox {
    return new Toolbox([...this.readOnly().tools, askUserTool, delegate, proposePlan]);
  }

  /** A call of an unknown tool is only refused, so it need not wait for others. */
  timingOf(call: ToolCall): Timing {
    return this.#toolFor(call)?.timing ?? 'parallel';
  }

  countsAsWork(call: ToolCall): boolean {
    return this.#toolFor(call)?.countsAsWork ?? true;
  }

  /** The model's account of the run, if this call gives one. */
  summaryIn(call: ToolCall): string | undefined {
    return this.#toolFor(call)?.summaryIn?.(call.arguments);
  }

  /** Records exactly one result for the call. */
  execute(call: ToolCall, context: ToolContext): Promise<void> {
    return executeCall(call, this.tools, context);
  }

  #toolFor(call: ToolCall): Tool | undefined {
    return this.tools.find(({ name }) => name === call.name);
  }
}

export function toolboxFor(run: RunContext): Toolbox {
  const own = builtInTools().filter((tool) => tool.isOffered?.(run) ?? true);
  const toolbox = new Toolbox([...own, ...(run.serverTools ?? []).map(serverTool)]);
  if (isPlanning(run.log.state)) return toolbox.forPlanning();
  return run.log.state.mode === 'ask' ? toolbox.forQuestion() : toolbox;
}

function builtInTools(): Tool[] {
  return [
    readFile,
    listFiles,
    search,
    editFile,
    applyDiffTool,
    writeFile,
    moveFile,
    deleteFile,
    runTestsTool,
    runSandboxed,
    runCommand,
    updateNotes,
    askUserTool,
    delegate,
    finish,
  ];
}
