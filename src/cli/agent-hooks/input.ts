// What the agents hand a hook on standard input, in one form.
import * as z from 'zod';
import { UsageError } from '../../core/domain/errors';
import { parseJsonAs } from '../../core/util/json';
import { type Agent, type AgentName, AGENTS } from './agents';

/** A field of another type than we know is no reason to leave a change unjudged. */
const field = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

const inputSchema = z.object({
  session_id: field(z.string()),
  sessionId: field(z.string()),
  conversation_id: field(z.string()),
  cwd: field(z.string()),
  workspace_roots: field(z.array(z.string())),
  hook_event_name: field(z.string()),
  timestamp: field(z.union([z.string(), z.number()])),
  permission_mode: field(z.string()),
  status: field(z.string()),
  stop_hook_active: field(z.boolean()),
  loop_count: field(z.number()),
});
type RawInput = z.infer<typeof inputSchema>;

export interface HookInput {
  conversation: string;
  /** Where the agent works now. */
  places: string[];
  isPlanning: boolean;
  /** The user or an error ended the turn. */
  wasCutOff: boolean;
  wasSentBack: boolean;
  /** The forms of answer that the caller reads. */
  caller: Pick<Agent, 'sendBack' | 'tellUser'>;
}

export function parseHookInput(json: string | undefined, named?: AgentName): HookInput {
  const input = parseJsonAs(inputSchema, json);
  if (!input) throw new UsageError("--stop-hook needs the hook's JSON input on stdin.");
  const places = input.cwd ? [input.cwd] : (input.workspace_roots ?? []);
  return {
    conversation: input.conversation_id ?? input.session_id ?? input.sessionId ?? '',
    // Cursor writes a path of Windows as /c:/project.
    places: places.map((place) => place.replace(/^\/(?=[a-z]:)/i, '')),
    isPlanning: input.permission_mode === 'plan',
    wasCutOff: input.status === 'aborted' || input.status === 'error',
    wasSentBack: input.stop_hook_active === true || (input.loop_count ?? 0) > 0,
    caller: named && named !== 'claude' ? AGENTS[named] : callerOfClaudeHook(input),
  };
}

/** Cursor and Copilot run the hooks in Claude Code's settings too. */
function callerOfClaudeHook(input: RawInput): HookInput['caller'] {
  const { claude, cursor, copilot } = AGENTS;
  if (input.loop_count !== undefined) {
    const sendBack = (reason: string): object => ({
      ...claude.sendBack(reason),
      ...cursor.sendBack(reason),
    });
    return { ...claude, sendBack };
  }
  return input.timestamp !== undefined && input.hook_event_name === 'Stop' ? copilot : claude;
}
