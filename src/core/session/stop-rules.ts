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
  start: z.object({ version: z.string(), commit: z.string().optional() }).optional(),
  /** That turn has not come to a stop: it is under way, was cut off, or was sent back. */
  isOpen: z.boolean(),
  blocksInARow: z.number(),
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

export interface AgentStop {
  conversation: string;
  version: string;
  /** The agent says that it went on because of a hook. */
  wasSentBack: boolean;
}

export function conversationIn({ conversations }: StopMemory, id: string): Conversation {
  return conversations.find((known) => known.id === id) ?? { id, isOpen: false, blocksInARow: 0 };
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

export function isNews(memory: StopMemory, stop: AgentStop): boolean {
  const { start, blocksInARow } = conversationIn(memory, stop.conversation);
  if (stop.version === start?.version) return false;
  // The user has yet to hear how it ended.
  if (stop.wasSentBack && blocksInARow > 0) return true;
  return stop.version !== memory.lastJudged;
}

/** It rests on our own count, since not every agent says that it was sent back. */
export function maySendBack(memory: StopMemory, { conversation, version }: AgentStop): boolean {
  const { blocksInARow } = conversationIn(memory, conversation);
  return blocksInARow < MOST_BLOCKS_IN_A_ROW && !memory.blocked.includes(version);
}

export function afterSendingBack(memory: StopMemory, stop: AgentStop): StopMemory {
  const conversation = conversationIn(memory, stop.conversation);
  const blocked = [...memory.blocked, stop.version].slice(-REMEMBERED_VERSIONS);
  return withConversation(
    { ...memory, blocked, lastJudged: stop.version },
    { ...conversation, isOpen: true, blocksInARow: conversation.blocksInARow + 1 },
  );
}

export function afterLettingStop(memory: StopMemory, id: string, judged?: string): StopMemory {
  return withConversation(
    { ...memory, lastJudged: judged ?? memory.lastJudged },
    { ...conversationIn(memory, id), isOpen: false, blocksInARow: 0 },
  );
}

function withConversation(memory: StopMemory, conversation: Conversation): StopMemory {
  const others = memory.conversations.filter(({ id }) => id !== conversation.id);
  return { ...memory, conversations: [...others, conversation].slice(-REMEMBERED_CONVERSATIONS) };
}
