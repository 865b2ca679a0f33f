import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CardView, KindView } from '../../protocol';
import { focusCard } from '../focus';
import { savedDraft } from '../host';
import { Button } from '../kit/controls';
import { deliver } from './deliver';
import { useDraft } from './draft';
import { type ComposerMode, placeholderOf, PROMPTS } from './modes';
import { TaskChoices, TaskTools } from './task-choices';

interface ComposerProps {
  mode: ComposerMode;
  model: string | null;
  kinds: KindView[];
  wantsOpinion: boolean;
  /** The card that waits. */
  card: CardView | null;
}

export function Composer({ mode, model, kinds, wantsOpinion, card }: ComposerProps): VNode {
  const [draft, change] = useDraft();
  const [sending, setSending] = useState(false);
  const { text } = draft;
  const canSend = mode !== 'wait' && !sending && text.trim() !== '';

  /** The text stays in the box until the host has taken it. */
  const submit = async (): Promise<void> => {
    setSending(true);
    const taken = await deliver(mode, draft).finally(() => setSending(false));
    if (!taken) return;
    change({
      text: savedDraft.read().text.replace(text, ''),
      kind: undefined,
      plan: undefined,
      options: undefined,
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'ArrowUp' && card && !text) focusCard();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (canSend) void submit();
  };

  return (
    <div class={`composer ${mode}`}>
      <textarea
        data-testid="composer"
        rows={1}
        aria-label={PROMPTS[mode]}
        placeholder={placeholderOf(mode, card)}
        value={text}
        onInput={(event) => change({ text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      {mode === 'start' && (
        <TaskChoices draft={draft} change={change} kinds={kinds} wantsOpinion={wantsOpinion} />
      )}
      <div class="composer-tools">
        {mode === 'start' && <TaskTools draft={draft} change={change} model={model} />}
        <Button
          look="icon"
          icon="send"
          label="Send (Enter)"
          disabled={!canSend}
          onClick={() => {
            void submit();
          }}
        />
      </div>
    </div>
  );
}
