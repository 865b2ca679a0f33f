import type { VNode } from 'preact';
import type { ErrorView } from '../../protocol';
import { send } from '../host';
import { Button, Icon } from '../kit/controls';
import { Sentence } from '../kit/text';

export function ErrorCard({ error: { id, message, buttons } }: { error: ErrorView }): VNode {
  const close = (button?: number): void => send({ type: 'close-error', error: id, button });
  return (
    <div class="error-card" role="alert" data-testid="error">
      <div class="flagged">
        <Icon name="error" tone="bad" label="Error" />
        <p class="plain" tabIndex={0}>
          <Sentence text={message} />
        </p>
        <Button look="icon" icon="close" label="Dismiss" onClick={() => close()} />
      </div>
      <div class="buttons">
        {buttons.map((label, button) => (
          <Button look={button ? 'secondary' : 'primary'} onClick={() => close(button)}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}
