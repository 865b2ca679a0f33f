import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EntryView } from '../../protocol';
import { send } from '../host';
import { Button, Fold, Icon, More, once } from '../kit/controls';
import { InlineMarkdown, Markdown } from '../kit/markdown';
import { Sentence } from '../kit/text';
import type { Page } from '../state';
import { Bubble } from './bubble';
import { Call } from './call';

export const GO_BACK_HINT = 'Take the files and the conversation back to just after this turn';

interface EntryProps<View = EntryView> {
  entry: View;
  canGoBack: boolean;
  go: (page: Page) => void;
}

/** Drawn again only when it has changed. */
export function Entry(props: EntryProps): VNode {
  const { entry, canGoBack } = props;
  return useMemo(() => (entry.left ? drawLeft(props) : draw(props)), [entry, canGoBack]);
}

function drawLeft(props: EntryProps): VNode {
  return (
    <div class="left">
      <p class="left-caption muted">Left behind: the model no longer sees this</p>
      {draw(props)}
    </div>
  );
}

function draw({ entry, canGoBack, go }: EntryProps): VNode {
  switch (entry.kind) {
    case 'turn':
      return <Turn entry={entry} canGoBack={canGoBack} go={go} />;
    case 'message':
      return entry.from === 'user' ? (
        <Bubble text={entry.text} attachments={entry.attachments} />
      ) : (
        <HarnessMessage text={entry.text} />
      );
    case 'notice':
      return (
        <p class="notice flagged muted">
          <Icon name="info" />
          <span class="plain">
            <Sentence text={entry.text} />
          </span>
        </p>
      );
    case 'asked':
      return <Asked {...entry} />;
    case 'stop':
      return <p class="divider muted">{entry.title}</p>;
  }
}

function Turn({
  entry: { number, text, cutOff, calls },
  canGoBack,
  go,
}: EntryProps<Extract<EntryView, { kind: 'turn' }>>): VNode {
  return (
    <div class="turn" data-turn={number} role="group" aria-label={`Turn ${number}`}>
      <Button
        look="icon"
        label={`Turn ${number}: see what the model saw`}
        onClick={() => go({ name: 'turn', number })}
      >
        {number}
      </Button>
      <div>
        {text && <Markdown text={text} />}
        {cutOff && (
          <p class="flagged">
            <Icon name="warning" tone="warning" />
            This reply was cut off, so nothing in it was run.
          </p>
        )}
        {!text && !cutOff && !calls.total && <p class="muted">An empty reply.</p>}
        {calls.items.map((call) => (
          <Call key={call.id} call={call} />
        ))}
        <More of={calls} />
      </div>
      {canGoBack && (
        <Button
          look="icon"
          icon="history"
          label={`Go back to turn ${number}`}
          hint={GO_BACK_HINT}
          onClick={once(() => send({ type: 'go-back', turn: number }))}
        />
      )}
    </div>
  );
}

function Asked({ title, answer, byModel }: Extract<EntryView, { kind: 'asked' }>): VNode {
  const Text = byModel ? InlineMarkdown : Sentence;
  return (
    <p class="notice flagged">
      <Icon name="account" tone="muted" label="You answered" />
      <span>
        <span class="muted">
          <Text text={title} />
        </span>{' '}
        <strong>
          <Text text={answer} />
        </strong>
      </span>
    </p>
  );
}

function HarnessMessage({ text }: { text: string }): VNode {
  const summary = (
    <>
      <Icon name="shield" tone="warning" label="proofloop told the model" />
      <span class="grow">
        <Sentence text={text.slice(0, 200)} />
      </span>
    </>
  );
  return (
    <div class="harness">
      <Fold summary={summary}>
        <p class="plain">
          <Sentence text={text} />
        </p>
      </Fold>
    </div>
  );
}
