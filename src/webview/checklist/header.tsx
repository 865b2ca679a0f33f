import type { VNode } from 'preact';
import { isBusy, type Parts, type RunView } from '../../protocol';
import { doing } from '../host';
import { Button, Icon } from '../kit/controls';
import { VerdictIcon } from '../kit/verdict';

interface HeaderProps {
  run: RunView;
  parts: Parts;
}

export function Header({ run, parts }: HeaderProps): VNode {
  const { verdict, folder, turns, goal } = run;
  const { operation, checks } = parts;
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
          run.mode !== 'ask' && <AtRest stale={verdict.tone === 'stale'} />
        )}
      </div>
      <p class="subtitle muted">
        {folder && (
          <span class="folder" title={folder}>
            <Icon name="folder" label="Folder" /> {folder} ·{' '}
          </span>
        )}
        {tallyOf(checks)}
        {operation === 'run' && turns > 0 ? ` · turn ${turns}` : ''}
        <span title={goal}> · {goal.slice(0, 200)}</span>
      </p>
    </header>
  );
}

function tallyOf(checks: Parts['checks']): string {
  if (checks.length === 0) return 'Question';
  const met = checks.filter(({ status }) => status === 'pass').length;
  const waived = checks.filter(({ status }) => status === 'waived').length;
  return `${met} of ${checks.length} checks met${waived ? `, ${waived} waived` : ''}`;
}

function AtRest({ stale }: { stale: boolean }): VNode {
  return (
    <>
      {stale ? (
        <Button look="primary" onClick={doing('verify')}>
          Verify again
        </Button>
      ) : (
        <Button
          look="icon"
          icon="refresh"
          label="Verify with fresh test runs"
          onClick={doing('verifyAfresh')}
        />
      )}
      <Button
        look="icon"
        icon="copy"
        label="Copy evidence as Markdown"
        onClick={doing('copyEvidence')}
      />
    </>
  );
}
