// Claude's cache, as it is reached through OpenAI's two APIs.
import type { ToolSpec } from '../domain/model';
import type { Dialect } from './dialect';

/** OpenRouter moves this mark to the end of each request. */
export function cacheRequest({ asksForCache }: Dialect): object {
  return asksForCache ? { cache_control: { type: 'ephemeral' } } : {};
}

/** A change of `tool_choice` empties Claude's cache of the conversation. */
export function canForbidCalls(tools: readonly ToolSpec[], { asksForCache }: Dialect): boolean {
  return tools.length > 0 && !asksForCache;
}
