import { messageOf, Refusal, StoreError } from '../domain/errors';
import type { FileVersion } from '../domain/files';
import type { ToolCall } from '../domain/model';
import { readable } from '../edits';
import { headAndTail, shortened } from '../util/wording';
import { withoutSecrets } from '../evidence';
import { parseArguments } from './arguments';
import type { Tool, ToolContext, ToolResult } from './tool';

/** Records one result, whatever happens. Only a store that cannot be written makes it reject. */
export async function executeCall(
  call: ToolCall,
  tools: readonly Tool[],
  context: ToolContext,
): Promise<void> {
  const { log, workspace, host } = context.run;
  const uncensored = await resultOf(call, tools, context);
  const result = withoutSecrets(uncensored, host);
  // A check may quote bytes that did not decode, and some services refuse those.
  const whole = readable(result.output);
  const output = headAndTail(whole, context.outputLimit);
  let raw: FileVersion | undefined;
  if (output !== whole) raw = { hash: await workspace.store(Buffer.from(whole)), mode: 'file' };
  // Of a result that was cut or blanked, no line is known to have reached the model.
  const isAltered = output !== uncensored.output;
  log.record({
    type: 'action-ended',
    id: call.id,
    status: result.status ?? 'done',
    output,
    forUser: result.forUser,
    raw,
    gist: result.repeatKey,
    read: isAltered && result.read ? { ...result.read, shown: undefined } : result.read,
  });
}

async function resultOf(
  call: ToolCall,
  tools: readonly Tool[],
  context: ToolContext,
): Promise<ToolResult> {
  try {
    const tool = toolNamed(call.name, tools);
    return await tool.run(parseArguments(tool, call.arguments), context);
  } catch (error) {
    if (error instanceof StoreError) throw error;
    if (error instanceof Refusal) {
      return { status: 'failed', output: `${error.message}\n${error.next}` };
    }
    // Past its recorded intent, an action may have had any part of its effect.
    const begun = context.run.log.state.actions.get(call.id)?.status === 'pending';
    const output = context.signal.aborted
      ? 'Interrupted: the run was stopped.'
      : `${call.name} failed: ${messageOf(error)}\nTry another way, or finish as blocked.`;
    return { status: begun ? 'unknown' : 'failed', output };
  }
}

function toolNamed(name: string, tools: readonly Tool[]): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((known) => known.name);
  throw new Refusal(
    `There is no tool ${shortened(name, 80)} here.`,
    `Use one of: ${names.join(', ')}.`,
  );
}
