import {
  type ConversationItem,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from '../domain/model';
import { recoveryFor } from './recovery';

const QUESTION: ConversationItem = { role: 'user', text: 'Call get_status now.' };
const TRIAL: ModelRequest = {
  instructions: 'Call the tool that you are asked to call. Then give its result in one word.',
  items: [QUESTION],
  tools: [
    {
      name: 'get_status',
      description: 'Gives the status of the connection.',
      parameters: { type: 'object', properties: { note: { type: 'string' } } },
    },
  ],
  // Reasoning counts against it.
  maxOutputTokens: 4000,
};

/**
 * Shows at little cost that the address, the key and the name work, that the model calls a tool,
 * and that the service takes the call back with its result.
 */
export async function tryModel(model: Model, signal: AbortSignal): Promise<void> {
  const reply = await replyTo(TRIAL, model, signal);
  if (reply.calls.length === 0) {
    throw new ModelError(
      'bad-request',
      `${model.name} answered, but did not call the tool that it was asked to call. ` +
        'Choose a model that can call tools, or turn them on in its server.',
    );
  }
  const calls = reply.calls.map((call, n) => ({ ...call, id: `try${String(n).padStart(6, '0')}` }));
  const items: ConversationItem[] = [
    QUESTION,
    { role: 'assistant', text: reply.text, calls, opaque: reply.opaque },
    ...calls.map(({ id }): ConversationItem => ({ role: 'tool', callId: id, text: 'Ready' })),
  ];
  await replyTo({ ...TRIAL, items }, model, signal);
}

async function replyTo(
  request: ModelRequest,
  model: Model,
  signal: AbortSignal,
): Promise<ModelReply> {
  for (let failures = 1; ; failures++) {
    try {
      return await model.complete(request, { signal, onText: () => undefined });
    } catch (error) {
      const wasAdjusted = error instanceof ModelError && error.kind === 'adjusted';
      if (!wasAdjusted || recoveryFor(error, failures).step !== 'retry') throw error;
    }
  }
}
