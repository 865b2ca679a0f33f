import type { VNode } from 'preact';
import { isBusy, type Parts, type RunView } from '../../protocol';
import { doing } from '../host';
import { Button, Icon } from '../kit/controls';
import { Sentence } from '../kit/text';
import { VerdictIcon } from '../kit/verdict';
import { Steps } from './steps';

interface HeaderProps {
  run: RunView;
  operation: Parts['operation'];
}

export function Header({ run, operation }: HeaderProps): VNode {
  const { verdict, kind, headline, steps, folder, turns, goal } = run;
  const canBeVerified = run.mode !== 'ask' && !run.isPlanning && !run.isLiveElsewhere;
  return (
    <header class={`header ${verdict.tone}`}>
      <VerdictIcon tone={verdict.tone} />
      <h1 class="sentence-case" data-testid="verdict">
        {verdict.text}
      </h1>
      <div class="tools">
        {isBusy(operation) ? (
          <Button icon="debug-stop" onClick={doing('stop')}>
            Stop
          </Button>
        ) : (
          canBeVerified && <AtRest />
        )}
      </div>
      <p class="subtitle muted">
        <span class="kind" data-testid="kind">
          {kind ?? (run.isPlanning ? 'plan' : 'question')}
        </span>{' '}
        {folder && (
          <span class="folder" title={folder}>
            <Icon name="folder" label="Folder" /> {folder} ·{' '}
          </span>
        )}
        {operation === 'run' && turns > 0 ? `Turn ${turns} · ` : ''}
        <span title={goal}>{goal.slice(0, 200)}</span>
      </p>
      {headline && (
        <p class="headline sentence-case" data-testid="headline" title={headline}>
          <Sentence text={headline} />
        </p>
      )}
      <Steps steps={steps} look="leading" />
    </header>
  );
}

function AtRest(): VNode {
  return (
    <>
      <Button
        look="icon"
        icon="refresh"
        label="Verify with fresh test runs"
        onClick={doing('verifyAfresh')}
      />
      <Button
        look="icon"
        icon="copy"
        label="Copy evidence as Markdown"
        onClick={doing('copyEvidence')}
      />
    </>
  );
}
