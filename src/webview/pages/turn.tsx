import type { VNode } from 'preact';
import { canGoBackTo, type Reply, type RunView } from '../../protocol';
import { send } from '../host';
import { Button, Fold, once } from '../kit/controls';
import { Fetched } from '../kit/fetched';
import { Bullets, Points, Verbatim } from '../kit/text';
import { GO_BACK_HINT } from '../run/entry';
import type { Page } from '../state';
import { Frame } from './frame';

type TurnRecord = Reply<'turn'>;

interface TurnPageProps {
  number: number;
  run: RunView;
  go: (page: Page) => void;
}

/** For finding out why a run went wrong: was it the model, or what the model was given? */
export function TurnPage({ number, run, go }: TurnPageProps): VNode {
  const { turns } = run;
  const goBack = (): void => {
    send({ type: 'go-back', turn: number });
    go({ name: 'run' });
  };
  const tools = (
    <>
      <Button
        look="icon"
        icon="chevron-left"
        label="Previous turn"
        disabled={number <= 1}
        onClick={() => go({ name: 'turn', number: number - 1 })}
      />
      <Button
        look="icon"
        icon="chevron-right"
        label="Next turn"
        disabled={number >= turns}
        onClick={() => go({ name: 'turn', number: number + 1 })}
      />
      <Button
        look="icon"
        icon="go-to-file"
        label="Open the whole record in an editor"
        onClick={() => send({ type: 'open-text', source: { of: 'turn', number } })}
      />
    </>
  );
  return (
    <Frame title={`Turn ${number} of ${turns}`} back={() => go({ name: 'run' })} tools={tools}>
      {canGoBackTo(run, number) && (
        <p class="buttons way-back">
          <Button icon="history" hint={GO_BACK_HINT} onClick={once(goBack)}>
            Go back to this turn
          </Button>
        </p>
      )}
      <Fetched key={number} request={{ kind: 'turn', number }}>
        {(record) => (
          <>
            <p class="muted">Answered by {record.model}</p>
            <Points title="Attempts that failed first" points={record.failedAttempts} />
            <Input record={record} />
            <h2>What was cut before it saw it</h2>
            {record.cuts.length ? (
              <Bullets points={record.cuts} />
            ) : (
              <p class="muted">Nothing was cleared or summarised.</p>
            )}
            <h2>What it asked for, and got back</h2>
            {record.text && <Verbatim text={record.text} label="Reply" />}
            {record.calls.length ? (
              record.calls.map((call) => <Exchange {...call} />)
            ) : (
              <p class="muted">It called no tool.</p>
            )}
          </>
        )}
      </Fetched>
    </Frame>
  );
}

function Input({ record: { instructions, tools, input } }: { record: TurnRecord }): VNode {
  const earlier = input.total - input.items.length;
  return (
    <>
      <h2>What the model saw</h2>
      <Item label="Instructions" text={instructions} />
      <Item label="Tools" text={tools.join(', ')} />
      {earlier > 0 && <p class="muted">{earlier} earlier items are in the whole record.</p>}
      {input.items.map((item) => (
        <Item {...item} />
      ))}
    </>
  );
}

function Item({ label, text }: { label: string; text: string }): VNode {
  return (
    <Fold
      summary={
        <span class="grow">
          {label} <span class="muted">{text.slice(0, 160)}</span>
        </span>
      }
    >
      <Verbatim text={text} label={label} />
    </Fold>
  );
}

function Exchange({
  name,
  arguments: given,
  status,
  output,
  raw,
}: TurnRecord['calls'][number]): VNode {
  return (
    <Fold
      summary={
        <>
          <strong class="grow">{name}</strong>
          <span class="status muted">{status}</span>
        </>
      }
      openAtFirst
    >
      <Verbatim text={given} label="Arguments" />
      {output !== undefined && (
        <>
          <p class="caption">Got back</p>
          <Verbatim text={output} label="Result" />
        </>
      )}
      {raw !== undefined && <Item label="Before it was cut" text={raw} />}
    </Fold>
  );
}
