import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DecisionView } from '../../protocol';
import { focusPage } from '../focus';
import { doing, request } from '../host';
import { Button, once } from '../kit/controls';
import { Fetched } from '../kit/fetched';
import { revealed, Sentence } from '../kit/text';
import { Frame } from './frame';

const ABOUT_TEST_COMMAND: DecisionView['kind'][] = ['test-command', 'no-tests'];
const GROUPS: { kinds: DecisionView['kind'][]; title: string }[] = [
  { kinds: ['command'], title: 'Commands that run without asking' },
  { kinds: ['waiver'], title: 'Waived in this run' },
  { kinds: ['failure'], title: 'Failing tests, waived in every run' },
  { kinds: ABOUT_TEST_COMMAND, title: 'The test command that you named' },
];

interface AllowedProps {
  /** Changes when a run may have added to the list. */
  version: string;
  back: () => void;
}

export function Allowed({ version, back }: AllowedProps): VNode {
  const [removals, setRemovals] = useState(0);
  const remove = async (decision: DecisionView): Promise<void> => {
    if (!(await request({ kind: 'remove-decision', decision }))) return;
    focusPage();
    setRemovals((count) => count + 1);
  };
  return (
    <Frame title="What you have allowed" back={back}>
      <Fetched request={{ kind: 'decisions' }} version={`${version} ${removals}`}>
        {(decisions) => <Groups decisions={decisions} remove={remove} />}
      </Fetched>
    </Frame>
  );
}

interface GroupsProps {
  decisions: DecisionView[];
  remove: (decision: DecisionView) => Promise<void>;
}

function Groups({ decisions, remove }: GroupsProps): VNode {
  if (decisions.length === 0) {
    return <p class="muted">Nothing. What you always allow, or waive, is listed here.</p>;
  }
  const groups = GROUPS.map(({ kinds, title }) => ({
    title,
    members: decisions.filter(({ kind }) => kinds.includes(kind)),
  })).filter(({ members }) => members.length > 0);
  return (
    <>
      <p class="muted">Remove one, and you are asked again the next time.</p>
      {groups.map(({ title, members }) => (
        <section key={title} aria-label={title}>
          <h2>{title}</h2>
          <ul class="allowed">
            {members.map((decision) => (
              <Row key={decision.root + decision.id} decision={decision} remove={remove} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function Row({
  decision,
  remove,
}: { decision: DecisionView } & Pick<GroupsProps, 'remove'>): VNode {
  const { kind, text, folder } = decision;
  const isCommand = kind === 'command' || kind === 'test-command';
  return (
    <li>
      <p class="plain">
        {folder && <span class="muted">{folder}: </span>}
        {isCommand ? <code>{revealed(text)}</code> : <Sentence text={text} />}
      </p>
      {ABOUT_TEST_COMMAND.includes(kind) && (
        <Button label="Change the test command" onClick={doing('nameTestCommand')}>
          Change
        </Button>
      )}
      <Button
        label={`Remove: ${text}`}
        hint="Ask me again the next time"
        onClick={once(() => {
          void remove(decision);
        })}
      >
        Remove
      </Button>
    </li>
  );
}
