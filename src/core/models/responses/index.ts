import { openAiGet } from '../openai-client';
import type { Protocol } from '../protocol-types';
import { ResponsesReplyReader } from './reply';
import { responsesSender } from './request';

/** OpenAI's Responses API, with nothing stored at the service. */
export const responses: Protocol = {
  name: 'responses',
  defaultFor: 'openai',
  newSender: responsesSender,
  newReader: ({ issuer }, onText) => new ResponsesReplyReader(issuer, onText),
  requestModels: (service, fetch) => openAiGet(service, '/models', fetch),
};
