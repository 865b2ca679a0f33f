import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { KindView, PlanEdits, PlanView } from '../../protocol';
import { request } from '../host';
import { Button, Icon, once } from '../kit/controls';
import { useDraft } from './draft';
import { KindChoice } from './kind-choice';
import { useSeenAt } from './seen';

interface PlanCardProps {
  plan: PlanView;
  kinds: KindView[];
}

/** The model's plan, to edit and accept, or to send back. Edits are kept with the draft. */
export function PlanCard({ plan, kinds }: PlanCardProps): VNode {
  const [draft, change] = useDraft();
  const [sending, setSending] = useState(false);
  const edits: PlanEdits = draft.planEdits?.of === plan.key ? draft.planEdits : { of: plan.key };
  const { text = plan.text, changeKind = plan.kind, scope = plan.scope, remark = '' } = edits;
  const edit = (part: Partial<PlanEdits>): void => change({ planEdits: { ...edits, ...part } });
  // The card takes the place of the box, and a click that was meant for that must not accept it.
  const isSeen = useSeenAt() !== undefined;
  const canAccept = isSeen && !sending && text.trim() !== '';
  const canSendBack = canAccept && remark.trim() !== '';

  const answer = (accepted: boolean): void => {
    setSending(true);
    void request({ kind: 'plan', accepted, edits }).finally(() => setSending(false));
  };

  return (
    <section class="card plan" data-testid="plan" aria-labelledby="plan-title" tabIndex={-1}>
      <h2 id="plan-title" class="flagged">
        <Icon name="list-ordered" tone="info" />
        <span>Accept this plan?</span>
      </h2>
      <textarea
        aria-label="The plan"
        value={text}
        onInput={(event) => edit({ text: event.currentTarget.value })}
      />
      <KindChoice
        kinds={kinds}
        chosen={changeKind}
        onChoose={(name) => edit({ changeKind: name })}
      />
      <label class="row">
        Scope
        <input
          placeholder="Any file"
          value={scope}
          onInput={(event) => edit({ scope: event.currentTarget.value })}
        />
      </label>
      <div class="row">
        <input
          aria-label="Your remark"
          placeholder="A remark for the model"
          value={remark}
          onInput={(event) => edit({ remark: event.currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !event.isComposing && canSendBack) answer(false);
          }}
        />
      </div>
      <div class="buttons">
        <Button
          look="primary"
          hint="Sets this kind and scope, and lets the model write"
          disabled={!canAccept}
          onClick={once(() => answer(true))}
        >
          Accept
        </Button>
        <Button
          hint="Asks for another plan, with your remark"
          disabled={!canSendBack}
          onClick={once(() => answer(false))}
        >
          Send back
        </Button>
      </div>
    </section>
  );
}
