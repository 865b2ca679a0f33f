import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CardView, KindView } from '../../protocol';
import { focusCard } from '../focus';
import { doing, type Draft, request, savedDraft } from '../host';
import { Button } from '../kit/controls';
import { KindChoice } from './kind-choice';

export type ComposerMode = 'start' | 'steer' | 'follow-up' | 'question' | 'wait';

const PROMPTS: Record<ComposerMode, string> = {
  start: 'Describe what should change',
  steer: 'Steer the run',
  'follow-up': 'Follow up on this run',
  question: 'Ask a further question',
  wait: 'You can send once this has ended',
};

type TaskOptions = NonNullable<Draft['options']>;
const NO_OPTIONS: TaskOptions = { scope: '', noProof: false };

interface ComposerProps {
  mode: ComposerMode;
  model: string | null;
  kinds: KindView[];
  wantsOpinion: boolean;
  /** The kind of the card that waits. */
  card?: CardView['kind'];
}

export function Composer({ mode, model, kinds, wantsOpinion, card }: ComposerProps): VNode {
  const [{ text, kind, options }, setDraft] = useState(savedDraft.read);
  const [sending, setSending] = useState(false);
  const canSend = mode !== 'wait' && !sending && text.trim() !== '';
  const takesOpinion = kinds.find(({ name }) => name === kind)?.takesOpinion ?? true;
  const change = (part: Partial<Draft>): void => {
    const draft = { ...savedDraft.read(), ...part };
    savedDraft.write(draft);
    setDraft(draft);
  };

  /** The text stays in the box until the host has taken it. */
  const submit = async (): Promise<void> => {
    setSending(true);
    const taken = await deliver(mode, { text: text.trim(), kind, options }).finally(() =>
      setSending(false),
    );
    if (!taken) return;
    change({ text: savedDraft.read().text.replace(text, ''), kind: undefined, options: undefined });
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
        <KindChoice kinds={kinds} chosen={kind} onChoose={(name) => change({ kind: name })} />
      )}
      {mode === 'start' && options && (
        <Options
          options={options}
          opinionByDefault={takesOpinion ? wantsOpinion : undefined}
          onChange={(chosen) => change({ options: chosen })}
        />
      )}
      <div class="composer-tools">
        {mode === 'start' && (
          <Button
            look="icon"
            label={`Model: ${model ?? 'choose a model'}`}
            icon="hubot"
            onClick={doing('chooseModel')}
          >
            <span class="grow">{model ?? 'Choose a model'}</span>
          </Button>
        )}
        {mode === 'start' && !options && (
          <Button look="icon" icon="settings" onClick={() => change({ options: NO_OPTIONS })}>
            Options
          </Button>
        )}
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

function placeholderOf(mode: ComposerMode, card: CardView['kind'] | undefined): string {
  if (card === 'question') return 'Answer here, or go to the card with Up';
  return card ? 'Up arrow goes to the card' : PROMPTS[mode];
}

/** Options that come back with a draft must not take the focus from an editor. */
function focusOnMount(input: HTMLInputElement | null): void {
  if (document.hasFocus()) input?.focus();
}

interface OptionsProps {
  options: TaskOptions;
  /** Absent where the kind of change can have no second opinion. */
  opinionByDefault?: boolean;
  onChange: (options: TaskOptions) => void;
}

function Options({ options, opinionByDefault, onChange }: OptionsProps): VNode {
  return (
    <div class="options">
      <label class="row">
        Scope
        <input
          ref={focusOnMount}
          placeholder="Any file, or: src/**, lib"
          value={options.scope}
          onInput={(event) => onChange({ ...options, scope: event.currentTarget.value })}
        />
      </label>
      <label class="row">
        <input
          type="checkbox"
          checked={options.noProof}
          onChange={(event) => onChange({ ...options, noProof: event.currentTarget.checked })}
        />
        No test can show this
      </label>
      {opinionByDefault !== undefined && (
        <label class="row" title="A second model writes tests from the task alone.">
          <input
            type="checkbox"
            checked={options.secondOpinion ?? opinionByDefault}
            onChange={(event) =>
              onChange({ ...options, secondOpinion: event.currentTarget.checked })
            }
          />
          Get a second opinion
        </label>
      )}
    </div>
  );
}

function deliver(
  mode: ComposerMode,
  { text, kind, options = NO_OPTIONS }: Draft,
): Promise<boolean> {
  if (mode === 'start') return request({ kind: 'start', goal: text, changeKind: kind, ...options });
  return request({ kind: 'say', text });
}
