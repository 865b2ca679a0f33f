import { openAiGet } from '../openai-client';
import type { Protocol } from '../protocol-types';
import { ChatReplyReader } from './reply';
import { chatSender } from './request';

/** OpenAI's Chat Completions, which most other services copy. */
export const chat: Protocol = {
  name: 'chat',
  newSender: chatSender,
  newReader: ({ issuer }, onText) => new ChatReplyReader(issuer, onText),
  requestModels: (service, fetch) => openAiGet(service, '/models', fetch),
};
