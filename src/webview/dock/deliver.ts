import { type Draft, request } from '../host';
import { NO_OPTIONS } from './draft';
import type { ComposerMode } from './modes';

/** Resolves to whether the host has taken the draft. */
export function deliver(mode: ComposerMode, draft: Draft): Promise<boolean> {
  const { kind, plan, options = NO_OPTIONS } = draft;
  const text = draft.text.trim();
  if (mode === 'start') {
    return request({ kind: 'start', goal: text, changeKind: kind, plan, ...options });
  }
  return request({ kind: 'say', text });
}
