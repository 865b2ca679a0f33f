import type { JSX, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { AttachmentView, CardView, KindView } from '../../protocol';
import { focusCard } from '../focus';
import { savedDraft } from '../host';
import { Button } from '../kit/controls';
import { useAttaching } from './attaching';
import { useCompletion } from './completion';
import { deliver } from './deliver';
import { useDraft } from './draft';
import { type ComposerMode, placeholderOf, PROMPTS } from './modes';
import { readersOf } from './pasted';
import { listAttributes, SuggestionList } from './suggestion-list';
import { TaskChoices, TaskTools } from './task-choices';
import { Tray } from './tray';

interface ComposerProps {
  mode: ComposerMode;
  model: string | null;
  kinds: KindView[];
  wantsOpinion: boolean;
  /** The card that waits. */
  card: CardView | null;
  tray: AttachmentView[];
}

export function Composer({ mode, model, kinds, wantsOpinion, card, tray }: ComposerProps): VNode {
  const [draft, change] = useDraft();
  const [sending, setSending] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const { attach, settled, refusal, forgetRefusal } = useAttaching();
  const completion = useCompletion({
    box,
    setText: (text) => change({ text }),
    onChoose: (reference) => attach(() => reference),
  });
  const { text } = draft;
  const canSend = mode !== 'wait' && !sending && text.trim() !== '';

  /** The text stays in the box until the host has taken it. */
  const submit = async (): Promise<void> => {
    setSending(true);
    completion.close();
    const taken = await settled()
      .then((isAllAttached) => isAllAttached && deliver(mode, draft))
      .finally(() => setSending(false));
    if (!taken) return;
    forgetRefusal();
    change({
      text: savedDraft.read().text.replace(text, ''),
      kind: undefined,
      plan: undefined,
      options: undefined,
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!event.isComposing && completion.takesKey(event)) return event.preventDefault();
    if (event.key === 'ArrowUp' && card && !text) focusCard();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (canSend) void submit();
  };
  const onInput = (event: JSX.TargetedInputEvent<HTMLTextAreaElement>): void => {
    change({ text: event.currentTarget.value });
    forgetRefusal();
    completion.onInput(event);
  };
  const onPaste = (event: ClipboardEvent): void => {
    const readers = event.clipboardData ? readersOf(event.clipboardData) : [];
    if (readers.length > 0) event.preventDefault();
    for (const read of readers) attach(read);
  };
  const onDetach = (pasted: string): void => {
    if (pasted) change({ text: `${savedDraft.read().text}\n${pasted}`.trim() });
    forgetRefusal();
    box.current?.focus();
  };

  return (
    <div class={`composer ${mode}`}>
      <Tray attachments={tray} refusal={refusal} onDetach={onDetach} />
      {completion.isOpen && <SuggestionList completion={completion} />}
      <textarea
        key="text"
        ref={box}
        data-testid="composer"
        rows={1}
        aria-label={PROMPTS[mode]}
        aria-autocomplete="list"
        {...listAttributes(completion)}
        placeholder={placeholderOf(mode, card, tray.length > 0)}
        value={text}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onKeyUp={completion.onCaretMove}
        onClick={completion.onCaretMove}
        onBlur={completion.close}
        onPaste={onPaste}
      />
      {mode === 'start' && (
        <TaskChoices draft={draft} change={change} kinds={kinds} wantsOpinion={wantsOpinion} />
      )}
      <div class="composer-tools">
        {mode === 'start' && <TaskTools draft={draft} change={change} model={model} />}
        <Button
          look="icon"
          icon="attach"
          label="Attach (@)"
          hint="Attach a file, a symbol, the selection or the problems (@). A failure or a screenshot can be pasted."
          onClick={completion.open}
        />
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
