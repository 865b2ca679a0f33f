import { codeOf, messageOf } from '../../core/domain/errors';
import { ModelError } from '../../core/domain/model';
import type { ModelErrorKind } from '../../core/domain/model';

interface KnownError {
  code?: string;
  words?: RegExp;
  kind: ModelErrorKind;
  advice: string;
}

/** vscode.lm has three error codes, and the rest is in a provider's words. The first match wins. */
const KNOWN_ERRORS: KnownError[] = [
  {
    code: 'NoPermissions',
    kind: 'auth',
    advice: 'Allow proofloop to use it when VS Code asks, or choose another model.',
  },
  {
    code: 'NotFound',
    words: /model.not.supported|model is not supported/i,
    kind: 'not-found',
    advice: 'Choose another model.',
  },
  {
    words: /token limit|context.(length|window)|prompt is too long|prompt token count/i,
    kind: 'context-overflow',
    advice: '',
  },
  { words: /rate.?limit|too many requests/i, kind: 'rate-limit', advice: '' },
  {
    code: 'Blocked',
    words: /quota/i,
    kind: 'quota',
    advice: 'Wait until the quota is renewed, or choose another model.',
  },
];

function messageWithCause(error: unknown): string {
  const message = messageOf(error);
  if (!(error instanceof Error) || error.cause === undefined) return message;
  const cause = messageOf(error.cause);
  return cause === message ? message : `${message} ${cause}`;
}

const withFullStop = (text: string): string => text.replace(/[.\s]*$/, '.');

export function classifyEditorError(error: unknown, model: string): ModelError {
  const message = messageWithCause(error);
  const matches = ({ code, words }: KnownError): boolean => {
    if (code !== undefined && code === codeOf(error)) return true;
    return words?.test(message) ?? false;
  };
  const { kind = 'server', advice = '' } = KNOWN_ERRORS.find(matches) ?? {};
  return new ModelError(kind, `${model} failed: ${withFullStop(message)} ${advice}`.trim());
}
