import type { CardView } from '../../protocol';

export type ComposerMode = 'start' | 'steer' | 'follow-up' | 'question' | 'wait';

export const PROMPTS: Record<ComposerMode, string> = {
  start: 'Describe what should change',
  steer: 'Steer the run',
  'follow-up': 'Follow up on this run',
  question: 'Ask a further question',
  wait: 'You can send once this has ended',
};

export function placeholderOf(
  mode: ComposerMode,
  card: CardView | null,
  hasAttachments: boolean,
): string {
  if (!card && hasAttachments && mode !== 'wait') return 'Say what to do with it';
  if (!card) return PROMPTS[mode];
  if (card.kind === 'question') return 'Answer here, or go to the card with Up';
  return card.textHint ? `${card.textHint}. Up goes to the card.` : 'Up arrow goes to the card';
}
