import type { CardView } from '../../protocol';

export type ComposerMode = 'start' | 'steer' | 'follow-up' | 'question' | 'wait';

export const PROMPTS: Record<ComposerMode, string> = {
  start: 'Describe what should change',
  steer: 'Steer the run',
  'follow-up': 'Follow up on this run',
  question: 'Ask a further question',
  wait: 'You can send once this has ended',
};

export function placeholderOf(mode: ComposerMode, card: CardView['kind'] | undefined): string {
  if (card === 'question') return 'Answer here, or go to the card with Up';
  return card ? 'Up arrow goes to the card' : PROMPTS[mode];
}
