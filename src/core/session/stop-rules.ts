// When another agent's stop is judged, and when the agent is sent back. A version stands for the
// contents of all files.
import * as z from 'zod';

/** An agent that changes its files each time that it is sent back must also come to an end. */
export const MOST_BLOCKS_IN_A_ROW = 5;
const REMEMBERED_VERSIONS = 100;
const REMEMBERED_CONVERSATIONS = 20;

const conversationSchema = z.object({
  id: z.string(),
  /** How the latest turn found the workspace. */
  start: z
    .object({ version: z.string(), commit: z.string().optional(), time: z.number() })
    .optional(),
  /** That turn has not come to a stop: it is under way, was cut off, or was sent back. */
  isOpen: z.boolean(),
  blocksInARow: z.number(),
  /** Our last answer sent the agent back. */
  isBlocked: z.boolean(),
});
type Conversation = z.infer<typeof conversationSchema>;

export const stopMemorySchema = z.object({
  /** The versions for which an agent was sent back. */
  blocked: z.array(z.string()),
  lastJudged: z.string().optional(),
  conversations: z.array(conversationSchema),
});
export type StopMemory = z.infer<typeof stopMemorySchema>;

export const NO_STOPS: StopMemory = { blocked: [], conversations: [] };

interface Sender {
  conversation: string;
  /** The agent says that it went on because of a hook. */
  wasSentBack: boolean;
}

interface AgentStop extends Sender {
  version: string;
}

function conversationIn({ conversations }: StopMemory, id: string): Conversation {
  const known = conversations.find((conversation) => conversation.id === id);
  return known ?? { id, isOpen: false, blocksInARow: 0, isBlocked: false };
}

/** A message in the midst of a turn must not make what the agent has changed so far the user's. */
export function afterTurnStart(
  memory: StopMemory,
  id: string,
  start: Conversation['start'],
): StopMemory {
  const conversation = conversationIn(memory, id);
  if (conversation.isOpen) return memory;
  return withConversation(memory, { ...conversation, start, isOpen: true });
}

/** Undefined if the start of this turn was not noted. Another hook may have kept a turn going. */
export function startOfTurn(memory: StopMemory, stop: Sender): Conversation['start'] {
  const { start, isOpen } = conversationIn(memory, stop.conversation);
  return isOpen || stop.wasSentBack ? start : undefined;
}

export function isNews(memory: StopMemory, stop: AgentStop): boolean {
  const { start, isBlocked } = conversationIn(memory, stop.conversation);
  if (stop.version === start?.version) return false;
  // The user has yet to hear how it ended.
  if (stop.wasSentBack && isBlocked) return true;
  return stop.version !== memory.lastJudged;
}

export function maySendBack(memory: StopMemory, stop: AgentStop): boolean {
  return (
    blocksBefore(memory, stop) < MOST_BLOCKS_IN_A_ROW && !memory.blocked.includes(stop.version)
  );
}

export function afterSendingBack(memory: StopMemory, stop: AgentStop): StopMemory {
  const conversation = conversationIn(memory, stop.conversation);
  const blocked = [...memory.blocked, stop.version].slice(-REMEMBERED_VERSIONS);
  const blocksInARow = blocksBefore(memory, stop) + 1;
  return withConversation(
    { ...memory, blocked, lastJudged: stop.version },
    { ...conversation, isOpen: true, isBlocked: true, blocksInARow },
  );
}

export function afterLettingStop(memory: StopMemory, stop: Sender, judged?: string): StopMemory {
  const conversation = conversationIn(memory, stop.conversation);
  return withConversation(
    { ...memory, lastJudged: judged ?? memory.lastJudged },
    { ...conversation, isOpen: false, isBlocked: false, blocksInARow: blocksBefore(memory, stop) },
  );
}

/**
 * A row ends once we have let the agent stop, and it has: another hook may have kept it going.
 * The agent's word alone would not do, since not every one says that it was sent back.
 */
function blocksBefore(memory: StopMemory, { conversation, wasSentBack }: Sender): number {
  const { isBlocked, blocksInARow } = conversationIn(memory, conversation);
  return isBlocked || wasSentBack ? blocksInARow : 0;
}

function withConversation(memory: StopMemory, conversation: Conversation): StopMemory {
  const others = memory.conversations.filter(({ id }) => id !== conversation.id);
  return { ...memory, conversations: [...others, conversation].slice(-REMEMBERED_CONVERSATIONS) };
}
