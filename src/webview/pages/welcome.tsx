import type { VNode } from 'preact';
import { isBusy, type Parts } from '../../protocol';
import { doing } from '../host';
import { Button, Icon } from '../kit/controls';
import { Example } from './example';

interface WelcomeProps {
  parts: Parts;
  activity?: string;
  back: () => void;
  showHistory: () => void;
}

/** Before any run, and while a new task is written. */
export function Welcome({
  parts: { run, model, example, operation, card },
  activity,
  back,
  showHistory,
}: WelcomeProps): VNode {
  if (!run && isBusy(operation)) {
    return (
      <div class="welcome">
        <h1>{card ? 'Before it starts' : 'Starting'}</h1>
        {card ? (
          <p class="muted">proofloop needs your answer to the question below.</p>
        ) : (
          <p class="flagged muted">
            <Icon name="loading" />
            {activity || 'Looking at the workspace'}
          </p>
        )}
        <div class="buttons">
          <Button icon="debug-stop" onClick={doing('stop')}>
            Stop
          </Button>
        </div>
      </div>
    );
  }
  if (!run && example) return <Example example={example} model={model} />;
  const promises = [
    'The whole suite passes',
    'The change is proven to be the kind that you choose',
    'No test was weakened to get there',
  ];
  return (
    <div class="welcome" data-testid="welcome">
      <Icon name="verified" tone="muted" />
      <h1>Make a change, with proof</h1>
      <p>Describe it below. A model does the work, and proofloop calls it verified only when:</p>
      <ul>
        {promises.map((promise) => (
          <li class="flagged">
            <Icon name="check" tone="good" />
            {promise}
          </li>
        ))}
      </ul>
      {model === null && (
        <div class="buttons">
          <Button look="primary" onClick={doing('chooseModel')}>
            Choose a model
          </Button>
        </div>
      )}
      <div class="links">
        {run ? (
          <Button look="link" icon="arrow-left" onClick={back}>
            Back to the run
          </Button>
        ) : (
          <Button look="link" icon="checklist" onClick={doing('verify')}>
            Verify my uncommitted changes
          </Button>
        )}
        <Button look="link" icon="rocket" onClick={doing('getStarted')}>
          Try it on an example
        </Button>
        <Button look="link" icon="history" onClick={showHistory}>
          Past runs
        </Button>
      </div>
    </div>
  );
}
