import * as z from 'zod';
import type { FilePatch } from '../../../core/domain/files';
import type { ToolCall } from '../../../core/domain/model';
import type { Action } from '../../../core/domain/state';
import type { CallView, Reply } from '../../../protocol';
import { oneLine } from '../../wording';
import { clip, patchViews } from './bounds';

/** How each tool reads on its one line: a verb, and the argument that follows it. */
const WORDING = new Map<string, [verb: string, argument?: string]>([
  ['read_file', ['Read', 'path']],
  ['list_files', ['List files', 'glob']],
  ['search', ['Search', 'pattern']],
  ['edit_file', ['Edit', 'path']],
  ['apply_diff', ['Patch', 'path']],
  ['write_file', ['Write', 'path']],
  ['delete_file', ['Delete', 'path']],
  ['run_tests', ['Run tests', 'filter']],
  ['run_command', ['Run', 'command']],
  ['update_notes', ['Update notes']],
  ['ask_user', ['Ask', 'question']],
  ['delegate', ['Delegate', 'goal']],
  ['finish', ['Propose to finish']],
]);

const argumentsSchema = z.record(z.string(), z.unknown());
/** Arguments can hold a whole file, and the window is described many times a second. */
const subjects = new WeakMap<ToolCall, string>();

/** What became of a call that was still open when its run was interrupted. */
const ABANDONED: Partial<Record<Action['status'], CallView['status']>> = {
  queued: 'not-run',
  pending: 'unknown',
};

export function callView({ call, status, changes }: Action, isLive: boolean): CallView {
  const [verb, argument] = WORDING.get(call.name) ?? [oneLine(call.name, 60)];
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

export function callDetail({ call, result }: Action, patches: FilePatch[]): Reply<'call'> {
  const given = argumentsOf(call);
  const listed = given
    ? Object.entries(given).slice(0, 20)
    : [['arguments', call.arguments] as const];
  // The diff of an edit says all that its arguments do.
  const shown = patches.length && call.name !== 'run_command' ? [] : listed;
  return {
    arguments: shown.map(([label, value]) => ({
      label: oneLine(label, 60),
      text: clip(typeof value === 'string' ? value : JSON.stringify(value), 2000),
    })),
    output: result && clip(result.output),
    patches: patchViews(patches),
    file:
      result?.read && !patches.length
        ? { path: result.read.path, line: z.number().safeParse(given?.start_line).data }
        : undefined,
  };
}

function subjectOf(call: ToolCall, argument: string | undefined): string {
  const value = argument && argumentsOf(call)?.[argument];
  return typeof value === 'string' ? oneLine(value) : '';
}

function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  try {
    return argumentsSchema.parse(JSON.parse(call.arguments));
  } catch {
    return undefined;
  }
}
