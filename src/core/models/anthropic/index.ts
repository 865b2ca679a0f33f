import type { Protocol } from '../protocol-types';
import { anthropicClient } from './client';
import { AnthropicReplyReader } from './reply';
import { anthropicSender } from './request';

/** The list comes in pages, of at most this many. */
const MOST_MODELS = 1000;

/** Anthropic's Messages API, with prompt caching and thinking. */
export const anthropic: Protocol = {
  name: 'anthropic',
  defaultFor: 'anthropic',
  newSender: anthropicSender,
  newReader: ({ issuer }, onText) => new AnthropicReplyReader(issuer, onText),
  async requestModels(service, fetch) {
    const client = await anthropicClient(service, fetch);
    return client.get('/v1/models', { query: { limit: MOST_MODELS } }).asResponse();
  },
};
