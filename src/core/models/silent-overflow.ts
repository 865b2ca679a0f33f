// Local servers that run out of window without saying so.
import { ModelError, type ModelReply, type ModelRequest } from '../domain/model';
import type { Service } from './endpoint';

/** Ollama and LM Studio start with this window, so a shorter input cannot have overflowed. */
const SMALLEST_WINDOW = 4096;
const CHARACTERS_PER_TOKEN = 4;
/** Our estimate is rough, so only a count below this share of it shows a loss. */
const SUSPECT_SHARE = 0.6;

/** Ollama drops the oldest messages, the task among them, and only its token count shows it. */
export function truncationWarning(
  request: ModelRequest,
  { usage }: ModelReply,
  service: Service,
): string | undefined {
  if (!usage || service.vendor) return undefined;
  const sent = leastTokensIn(request);
  if (sent <= SMALLEST_WINDOW || usage.inputTokens > sent * SUSPECT_SHARE) return undefined;
  return (
    `The server counted ${usage.inputTokens} input tokens of about ${sent} sent, ` +
    'so it may be dropping the start of the conversation. ' +
    'Give the model a larger context window. ' +
    'For Ollama, restart it with OLLAMA_CONTEXT_LENGTH=64000.'
  );
}

/** LM Studio answers an input that is too long with an empty stream. */
export function emptyAnswerError(request: ModelRequest, service: Service): ModelError {
  const message = `The model service at ${service.baseUrl} sent an empty answer.`;
  if (service.vendor) return new ModelError('interrupted', message);
  const kind = leastTokensIn(request) > SMALLEST_WINDOW ? 'context-overflow' : 'interrupted';
  return new ModelError(
    kind,
    `${message} Some servers do that when the input is too long ` +
      "for the model's context window.",
  );
}

/** It leaves out reasoning and framing, which a server need not count. */
function leastTokensIn({ instructions, items, tools }: ModelRequest): number {
  let characters = instructions.length + JSON.stringify(tools).length;
  for (const item of items) {
    characters += item.text.length;
    if (item.role !== 'assistant') continue;
    for (const call of item.calls) characters += call.arguments.length;
  }
  return Math.round(characters / CHARACTERS_PER_TOKEN);
}
