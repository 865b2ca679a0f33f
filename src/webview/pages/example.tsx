import type { VNode } from 'preact';
import type { Parts } from '../../protocol';
import { doing, request } from '../host';
import { Button, Icon, once } from '../kit/controls';

interface ExampleProps {
  example: NonNullable<Parts['example']>;
  model: Parts['model'];
}

/** Before the first run in the example's window. */
export function Example({ example: { task, isScripted }, model }: ExampleProps): VNode {
  const start = (): void => {
    void request({ kind: 'start', goal: task, scope: '', noProof: false });
  };
  return (
    <div class="welcome" data-testid="example">
      <Icon name="rocket" tone="muted" />
      <h1>Watch it fix a bug</h1>
      <p>The tests of this small project pass, and yet it has a bug. The task:</p>
      <p class="bubble">{task}</p>
      {isScripted ? (
        <p>A scripted model plays the model’s part, so it needs no key. The checks are real.</p>
      ) : (
        <p>
          It will use your model, <strong>{model}</strong>, whose provider may bill the requests.
        </p>
      )}
      <div class="buttons">
        <Button look="primary" onClick={once(start)}>
          Fix the bug
        </Button>
        <Button onClick={doing('chooseModel')}>
          {isScripted ? 'Use a real model' : 'Choose another model'}
        </Button>
      </div>
    </div>
  );
}
