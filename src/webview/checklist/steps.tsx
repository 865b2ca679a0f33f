import type { VNode } from 'preact';
import type { StepView } from '../../protocol';
import { send } from '../host';
import { Button, once } from '../kit/controls';

interface StepsProps {
  steps: StepView[];
  /** `leading`: the first is the one to take. `links`: they stand at the end of a row. */
  look?: 'leading' | 'plain' | 'links';
}

export function Steps({ steps, look = 'plain' }: StepsProps): VNode | null {
  if (steps.length === 0) return null;
  const lookOf = (index: number): 'link' | 'primary' | 'secondary' => {
    if (look === 'links') return 'link';
    return look === 'leading' && index === 0 ? 'primary' : 'secondary';
  };
  return (
    <div class={look === 'links' ? 'tools' : 'buttons'}>
      {steps.map(({ label, hint, command }, index) => (
        <Button key={label} look={lookOf(index)} hint={hint} onClick={once(() => send(command))}>
          {label}
        </Button>
      ))}
    </div>
  );
}
