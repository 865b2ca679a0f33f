import { codeOf, messageOf } from '../../core/domain/errors';
import { ModelError } from '../../core/domain/model';
import type { ModelErrorKind } from '../../core/domain/model';

interface KnownError {
  /** Copilot tells some errors apart only by their names, which count as codes here. */
  codes?: string[];
  words?: RegExp;
  kind: ModelErrorKind;
  advice: string;
}

const WAIT_FOR_QUOTA = 'Wait until the quota is renewed, or choose another model.';
const CUT_OFF = /Response too long|Response got filtered|Invalid JSON for tool call/i;

/** vscode.lm has three error codes, and the rest is in a provider's words. The first match wins. */
const KNOWN_ERRORS: KnownError[] = [
  {
    codes: ['NoPermissions'],
    kind: 'auth',
    advice: 'Allow proofloop to use it when VS Code asks, or choose another model.',
  },
  {
    codes: ['NotFound'],
    words: /model.not.supported|model is not supported/i,
    kind: 'not-found',
    advice: 'Choose another model.',
  },
  { codes: ['ChatQuotaExceeded'], kind: 'quota', advice: WAIT_FOR_QUOTA },
  {
    words:
      /token limit|context.(length|window)|prompt is too long|prompt token count|Request Failed: 413/i,
    kind: 'context-overflow',
    advice: '',
  },
  {
    codes: ['ChatRateLimited'],
    words: /rate.?limit|too many requests|Request Failed: 429/i,
    kind: 'rate-limit',
    advice: '',
  },
  {
    codes: ['Blocked'],
    words: /quota/i,
    kind: 'quota',
    advice: WAIT_FOR_QUOTA,
  },
  // Each request may be billed, and the same one would fail in the same way.
  {
    words:
      /Request Failed: 4(?!08|09|25)\d\d|Filtered by Responsible AI|filtered as off_topic|Invalid request:|Invalid tool name|more than \d+ tools/i,
    kind: 'bad-request',
    advice: '',
  },
];

function messageWithCause(error: unknown): string {
  const message = messageOf(error);
  if (!(error instanceof Error) || error.cause === undefined) return message;
  const cause = messageOf(error.cause);
  return cause === message ? message : `${message} ${cause}`;
}

const withFullStop = (text: string): string => text.replace(/[.\s]*$/, '.');

/** Copilot throws where another service gives a finish reason. The model can be told, and go on. */
export function isCutOffReply(error: unknown): boolean {
  return CUT_OFF.test(messageWithCause(error));
}

export function classifyEditorError(error: unknown, model: string): ModelError {
  const message = messageWithCause(error);
  const labels = [codeOf(error), error instanceof Error && error.name];
  const matches = ({ codes, words }: KnownError): boolean => {
    if (codes?.some((code) => labels.includes(code))) return true;
    return words?.test(message) ?? false;
  };
  const { kind = 'server', advice = '' } = KNOWN_ERRORS.find(matches) ?? {};
  return new ModelError(kind, `${model} failed: ${withFullStop(message)} ${advice}`.trim());
}
