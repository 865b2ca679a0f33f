import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CardView } from '../../protocol';
import { send } from '../host';
import { Button, Icon, once } from '../kit/controls';
import { InlineMarkdown, Markdown } from '../kit/markdown';
import { ModelWords } from '../kit/model-words';
import { Patches } from '../kit/patches';
import { revealed, Sentence } from '../kit/text';
import { useSeenAt } from './seen';

const ICONS: Record<CardView['kind'], string> = {
  approval: 'shield',
  question: 'question',
  waiver: 'law',
  settle: 'question',
  'test-command': 'beaker',
  save: 'save',
  confidence: 'eye',
  'change-kind': 'tag',
};
const NUMBER_KEYS = 9;

interface CardProps {
  card: CardView;
}

/** While the focus is in the card, a choice's number picks it. */
export function Card({ card }: CardProps): VNode {
  const { id, kind, title, detail, modelSays, command, patches, choices, textHint } = card;
  const seenAt = useSeenAt();
  const choose = (choice: string, { timeStamp }: Event): void => {
    if (seenAt === undefined || timeStamp < seenAt) return;
    send({ type: 'answer', card: id, answer: { choice } });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const choice = choices[Number(event.key) - 1];
    const hasModifier = event.ctrlKey || event.altKey || event.metaKey;
    const isTyping = event.target instanceof HTMLInputElement;
    if (!choice || event.repeat || hasModifier || isTyping) return;
    event.preventDefault();
    choose(choice.id, event);
  };
  return (
    <section
      class="card"
      data-testid="card"
      data-kind={kind}
      aria-labelledby="card-title"
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <div class="card-body" role="group" aria-label="What is asked" tabIndex={0}>
        <h2 id="card-title" class="flagged">
          <Icon name={ICONS[kind]} tone="info" />
          <span>
            {kind === 'question' ? 'The model asks' : <HarnessText kind={kind} text={title} />}
          </span>
        </h2>
        {kind === 'question' && <Markdown text={revealed(title)} />}
        {command?.includes('\n') && (
          <p class="flagged">
            <Icon name="warning" tone="warning" />
            This command has {command.split('\n').length} lines.
          </p>
        )}
        {command !== undefined && <pre class="command">{revealed(command)}</pre>}
        {detail && (
          <p class={`plain ${kind === 'question' ? 'muted' : ''}`}>
            <HarnessText kind={kind} text={detail} />
          </p>
        )}
        {modelSays && <ModelWords text={revealed(modelSays)} />}
        <Patches patches={patches} source={{ of: 'card', id }} />
      </div>
      <div class="buttons">
        {choices.map((choice, index) => (
          <button
            type="button"
            class={`button ${index === 0 && kind === 'approval' ? 'primary' : 'secondary'}`}
            aria-keyshortcuts={index < NUMBER_KEYS ? String(index + 1) : undefined}
            aria-disabled={seenAt === undefined}
            onClick={once((event) => choose(choice.id, event))}
          >
            {index < NUMBER_KEYS && <kbd aria-hidden="true" data-key={index + 1} />}
            {kind === 'question' ? <InlineMarkdown text={choice.label} /> : choice.label}
          </button>
        ))}
      </div>
      {textHint !== undefined && <TypedAnswer card={card} hint={textHint} />}
    </section>
  );
}

/** What is approved is shown to the letter, backticks included. */
function HarnessText({ kind, text }: { kind: CardView['kind']; text: string }): VNode {
  return kind === 'approval' ? <>{revealed(text)}</> : <Sentence text={revealed(text)} />;
}

function TypedAnswer({ card, hint }: CardProps & { hint: string }): VNode {
  const [text, setText] = useState(card.textDraft ?? '');
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    // This card's field takes the place of the box, and so its focus.
    if (card.kind === 'test-command' && document.hasFocus()) field.current?.focus();
  }, []);
  const submit = (): void => send({ type: 'answer', card: card.id, answer: { text: text.trim() } });
  return (
    <div class="row typed-answer">
      <input
        ref={field}
        aria-label={hint}
        placeholder={hint}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.isComposing) submit();
        }}
      />
      <Button
        look="icon"
        icon="send"
        label="Send this answer"
        disabled={!text.trim()}
        onClick={submit}
      />
    </div>
  );
}
