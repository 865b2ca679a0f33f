import { useState } from 'preact/hooks';
import { type Draft, savedDraft } from '../host';

export type TaskOptions = NonNullable<Draft['options']>;
export const NO_OPTIONS: TaskOptions = { scope: '', noProof: false };

export type ChangeDraft = (part: Partial<Draft>) => void;

/** What is in the box. Each change is saved at once. */
export function useDraft(): [Draft, ChangeDraft] {
  const [draft, setDraft] = useState(savedDraft.read);
  const change: ChangeDraft = (part) => {
    const changed = { ...savedDraft.read(), ...part };
    savedDraft.write(changed);
    setDraft(changed);
  };
  return [draft, change];
}
