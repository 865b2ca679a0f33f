import { codeOf, messageOf } from '../../core/domain/errors';
import { ModelError } from '../../core/domain/model';
import type { ModelErrorKind } from '../../core/domain/model';

/** vscode.lm has three error codes. Everything else is told only in the provider's words. The first match wins. */
const KINDS: { code?: string; words?: RegExp; kind: ModelErrorKind; advice: string }[] = [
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

export function classifyEditorError(error: unknown, model: string): ModelError {
  const cause = error instanceof Error && error.cause !== undefined ? [messageOf(error.cause)] : [];
  const said = [...new Set([messageOf(error), ...cause])].join(' ');
  const known = KINDS.find(
    ({ code, words }) => (code !== undefined && code === codeOf(error)) || words?.test(said),
  );
  return new ModelError(
    known?.kind ?? 'server',
    `${model} failed: ${said.replace(/[.\s]*$/, '.')} ${known?.advice ?? ''}`.trim(),
  );
}
