// The page's only way out.
import * as z from 'zod';
import {
  type HostMessage,
  hostMessageSchema,
  type Intent,
  kindViewSchema,
  parseReply,
  type PlainAction,
  planEditsSchema,
  type Reply,
  type RequestKind,
  type RequestOf,
} from '../protocol';

declare function acquireVsCodeApi(): {
  postMessage(intent: Intent): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export type PushedMessage = Exclude<HostMessage, { type: 'reply' | 'failure' }>;

const editor = acquireVsCodeApi();
const awaited = new Map<
  number,
  { resolve: (value: unknown) => void; reject: (error: Error) => void }
>();
let lastRequestId = 0;

export function send(intent: Intent): void {
  editor.postMessage(intent);
}

/** A click handler. */
export function doing(action: PlainAction): () => void {
  return () => send({ type: 'do', action });
}

export async function request<Kind extends RequestKind>(
  request: RequestOf<Kind> & { kind: Kind },
): Promise<Reply<Kind>> {
  const id = ++lastRequestId;
  const reply = new Promise((resolve, reject) => awaited.set(id, { resolve, reject }));
  send({ type: 'request', id, request });
  return parseReply<Kind>(request.kind, await reply.finally(() => awaited.delete(id)));
}

/** Starts listening, and asks the host for everything. */
export function connect(onMessage: (message: PushedMessage) => void): void {
  window.addEventListener('message', ({ data }) => {
    const message = hostMessageSchema.parse(data);
    switch (message.type) {
      case 'reply':
        return awaited.get(message.id)?.resolve(message.value);
      case 'failure':
        return awaited.get(message.id)?.reject(new Error(message.message));
      default:
        return onMessage(message);
    }
  });
  send({ type: 'ready' });
}

const draftSchema = z.object({
  text: z.string(),
  kind: kindViewSchema.shape.name.optional(),
  options: z
    .object({ scope: z.string(), noProof: z.boolean(), secondOpinion: z.boolean().optional() })
    .optional(),
  plan: z.boolean().optional(),
  planEdits: planEditsSchema.optional(),
});
export type Draft = z.infer<typeof draftSchema>;
/** An earlier release kept the text alone. */
const textAloneSchema = z.string().transform((text): Draft => ({ text }));
const savedDraftSchema = draftSchema.or(textAloneSchema).catch({ text: '' });

/** What is unsent is all that the page keeps for itself. It outlives a reload of the window. */
export const savedDraft = {
  read: (): Draft => savedDraftSchema.parse(editor.getState()),
  write: (draft: Draft): void => editor.setState(draft),
};
