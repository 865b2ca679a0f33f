import type { ModelError, ModelErrorKind } from '../domain/model';

export type Recovery =
  { step: 'retry'; waitMs: number } | { step: 'compact' } | { step: 'fallback' } | { step: 'stop' };

const LONGEST_WAIT_MS = 60_000;

type Rule =
  | { step: 'retry'; attempts: number; firstWaitMs: number }
  | { step: 'compact'; attempts: number }
  | { step: 'fallback' | 'stop' };

/** Once its attempts are used up, every rule hands over to the fallback model. */
const RULES: Record<ModelErrorKind, Rule> = {
  auth: { step: 'stop' },
  quota: { step: 'stop' },
  'not-found': { step: 'fallback' },
  'bad-request': { step: 'fallback' },
  unreachable: { step: 'retry', attempts: 3, firstWaitMs: 250 },
  'rate-limit': { step: 'retry', attempts: 6, firstWaitMs: 2000 },
  server: { step: 'retry', attempts: 6, firstWaitMs: 500 },
  interrupted: { step: 'retry', attempts: 4, firstWaitMs: 250 },
  'context-overflow': { step: 'compact', attempts: 4 },
  adjusted: { step: 'retry', attempts: 8, firstWaitMs: 0 },
};

/** `failuresSoFar` counts this request's failures of that kind on this model, this one included. */
export function recoveryFor(error: ModelError, failuresSoFar: number): Recovery {
  const rule = RULES[error.kind];
  if ('attempts' in rule && failuresSoFar >= rule.attempts) return { step: 'fallback' };
  if (rule.step !== 'retry') return { step: rule.step };
  const waitMs = error.hints.retryAfterMs ?? rule.firstWaitMs * 2 ** (failuresSoFar - 1);
  return { step: 'retry', waitMs: Math.min(waitMs, LONGEST_WAIT_MS) };
}

/** Whether a request that failed so might be taken without its images. */
export function couldComeFromImages({ kind, hints }: ModelError, { step }: Recovery): boolean {
  // A gateway's limit on the size of a request reads as an overflow that names no window.
  if (kind === 'context-overflow') return hints.contextWindow === undefined;
  return step === 'fallback' && kind !== 'unreachable' && kind !== 'rate-limit';
}
