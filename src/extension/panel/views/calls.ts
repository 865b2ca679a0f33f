import * as z from 'zod';
import type { FilePatch } from '../../../core/domain/files';
import type { ToolCall } from '../../../core/domain/model';
import type { Action } from '../../../core/domain/state';
import { partsOfServerTool } from '../../../core/domain/tool-servers';
import type { CallView, Reply } from '../../../protocol';
import { argumentsOf } from '../../tool-arguments';
import { oneLine } from '../../wording';
import { clip, patchViews } from './bounds';

const LISTED_ARGUMENTS = 20;

const proposalSchema = z.object({
  summary: z.string(),
  cannot_meet: z.array(z.object({ reason: z.string() })).nullish(),
});

/** How each tool reads on its one line: a verb, and the argument that follows it. */
const WORDING = new Map<string, [verb: string, argument?: string]>([
  ['read_file', ['Read', 'path']],
  ['list_files', ['List files', 'glob']],
  ['search', ['Search', 'pattern']],
  ['edit_file', ['Edit', 'path']],
  ['apply_diff', ['Patch', 'path']],
  ['write_file', ['Write', 'path']],
  ['move_file', ['Move', 'path']],
  ['delete_file', ['Delete', 'path']],
  ['run_tests', ['Run tests', 'filter']],
  ['run_command', ['Run', 'command']],
  ['run_sandboxed', ['Run in the sandbox', 'command']],
  ['update_notes', ['Update notes']],
  ['ask_user', ['Ask you']],
  ['delegate', ['Delegate', 'goal']],
  ['propose_plan', ['Propose a plan']],
  ['finish', ['Propose to finish']],
]);

/** Arguments can hold a whole file, and the window is described many times a second. */
const subjects = new WeakMap<ToolCall, string>();

/** What became of a call that was still open when its run was interrupted. */
const ABANDONED: Partial<Record<Action['status'], CallView['status']>> = {
  queued: 'not-run',
  pending: 'unknown',
};

export function callView({ call, status, changes }: Action, isLive: boolean): CallView {
  const [verb, argument] = WORDING.get(call.name) ?? [verbOf(call.name)];
  const subject = subjects.get(call) ?? subjectOf(call, argument);
  subjects.set(call, subject);
  const patched =
    call.name === 'apply_diff' ? oneLine(changes.map(({ path }) => path).join(', ')) : '';
  return {
    id: call.id,
    tool: call.name,
    verb,
    subject: patched || subject,
    status: isLive ? status : (ABANDONED[status] ?? status),
  };
}

export function callDetail(action: Action, patches: FilePatch[]): Reply<'call'> {
  const { call, result } = action;
  const proposal = proposalOf(action);
  if (proposal) return { proposal, arguments: [], patches: patchViews([]) };
  const hasChanges = patches.length > 0;
  // The diff of an edit says all that its arguments do.
  const isEdit = hasChanges && call.name !== 'run_command' && !partsOfServerTool(call.name);
  return {
    arguments: isEdit ? [] : argumentViews(call),
    output: result && clip(result.output),
    patches: patchViews(patches),
    file: hasChanges ? undefined : fileReadBy(action),
  };
}

function proposalOf({ call, result }: Action): Reply<'call'>['proposal'] {
  const given = call.name === 'finish' && proposalSchema.safeParse(argumentsOf(call)).data;
  if (!given) return undefined;
  const paragraphs = [given.summary, ...(given.cannot_meet ?? []).map(({ reason }) => reason)];
  return {
    modelSays: clip(paragraphs.join('\n\n')),
    answer: clip(result?.forUser ?? result?.output ?? ''),
  };
}

function argumentViews(call: ToolCall): Reply<'call'>['arguments'] {
  const given = argumentsOf(call) ?? { arguments: call.arguments };
  return Object.entries(given)
    .slice(0, LISTED_ARGUMENTS)
    .map(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return { label: oneLine(name.replaceAll('_', ' '), 60), text: clip(text, 2000) };
    });
}

function fileReadBy({ call, result }: Action): Reply<'call'>['file'] {
  if (!result?.read) return undefined;
  const line = z.number().safeParse(argumentsOf(call)?.start_line).data;
  return { path: result.read.path, line };
}

function verbOf(name: string): string {
  const parts = partsOfServerTool(name);
  return oneLine(parts ? `Call ${parts.tool} on ${parts.server}` : name, 80);
}

function subjectOf(call: ToolCall, argument: string | undefined): string {
  if (argument === undefined) return '';
  const value = argumentsOf(call)?.[argument];
  return typeof value === 'string' ? oneLine(value) : '';
}
