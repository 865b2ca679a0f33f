import type { VNode } from 'preact';
import type { ErrorView } from '../../protocol';
import { send } from '../host';
import { Button, Icon } from '../kit/controls';
import { Sentence } from '../kit/text';

export function ErrorCard({ error: { id, message, steps } }: { error: ErrorView }): VNode {
  const close = (step?: number): void => send({ type: 'close-error', error: id, step });
  return (
    <div class="error-card" role="alert" data-testid="error">
      <div class="flagged">
        <Icon name="error" tone="bad" label="Error" />
        <p class="plain">
          <Sentence text={message} />
        </p>
        <Button look="icon" icon="close" label="Dismiss" onClick={() => close()} />
      </div>
      <div class="buttons">
        {steps.map((label, step) => (
          <Button look={step ? 'secondary' : 'primary'} onClick={() => close(step)}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}
