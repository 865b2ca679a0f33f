// Thinking parts carry the signatures that Gemini and Claude want back with their calls.
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Opaque } from '../../core/domain/model';

const fieldsSchema = z.object({
  value: z.union([z.string(), z.array(z.string())]).catch(''),
  id: z.string().optional().catch(undefined),
  metadata: z.record(z.string(), z.unknown()).optional().catch(undefined),
});
/** `callsBefore` is its place in the reply: a signature belongs to the call that follows it. */
const thoughtSchema = fieldsSchema.extend({ callsBefore: z.number() });
export type Thought = z.infer<typeof thoughtSchema>;

type Part = vscode.LanguageModelChatMessage['content'][number];
type ThinkingPartClass = new (
  value: Thought['value'],
  id: Thought['id'],
  metadata: Thought['metadata'],
) => Part;

/** The API is still a proposal, so it has no types, and an editor may lack it. */
const { LanguageModelThinkingPart: ThinkingPart } = vscode as {
  LanguageModelThinkingPart?: ThinkingPartClass;
};

/** Adds the part if it is thinking that a provider could want back. */
export function collectThought(thoughts: Thought[], part: unknown, callsBefore: number): void {
  if (!ThinkingPart || !(part instanceof ThinkingPart)) return;
  const thought = { ...fieldsSchema.parse(part), callsBefore };
  if (!thought.id && !thought.metadata) return;
  const last = thoughts.at(-1);
  if (last && continues(last, thought)) last.value = [last.value, thought.value].flat().join('');
  else thoughts.push(thought);
}

function continues(last: Thought, next: Thought): boolean {
  if (last.metadata || next.metadata) return false;
  return last.id === next.id && last.callsBefore === next.callsBefore;
}

/** Gives the thinking parts that came after so many calls, if this model issued them. */
export function thinkingOf(
  opaque: Opaque | undefined,
  issuer: string,
): (callsBefore: number) => Part[] {
  if (!ThinkingPart || opaque?.issuer !== issuer) return () => [];
  const thoughts = z.array(thoughtSchema).catch([]).parse(opaque.data);
  return (callsBefore) =>
    thoughts
      .filter((thought) => thought.callsBefore === callsBefore)
      .map(({ value, id, metadata }) => new ThinkingPart(value, id, metadata));
}
