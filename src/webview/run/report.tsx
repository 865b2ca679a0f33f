import type { VNode } from 'preact';
import type { ReportView } from '../../protocol';
import { doing, send } from '../host';
import { Button, Fold, Icon } from '../kit/controls';
import { Markdown } from '../kit/markdown';
import { Bullets, Points, Sentence } from '../kit/text';

function Sandbox({ text, isLacking }: NonNullable<ReportView['sandbox']>): VNode {
  return (
    <p class="flagged muted" data-testid="sandbox">
      <Icon name={isLacking ? 'info' : 'shield'} tone={isLacking ? 'info' : 'muted'} />
      <span>
        <Sentence text={text} />
      </span>
    </p>
  );
}

export function Report({ report }: { report: ReportView }): VNode {
  const { title, why, confirmed, notDone, next, modelSummary, canResume, modelFailed } = report;
  const { headline, otherKind } = report;
  return (
    <section class="report" aria-label="Report" data-testid="stop-report">
      <h2>{title}</h2>
      {headline && (
        <p class="plain sentence-case" data-testid="headline">
          <Sentence text={`${headline}.`} />
        </p>
      )}
      <p class="plain">
        <Sentence text={why} />
      </p>
      {report.sandbox && <Sandbox {...report.sandbox} />}
      {(canResume || modelFailed || otherKind) && (
        <div class="buttons">
          {otherKind && (
            <Button look="primary" onClick={() => send({ type: 'set-kind', kind: otherKind.kind })}>
              {otherKind.label}
            </Button>
          )}
          {canResume && (
            <Button
              look={otherKind ? undefined : 'primary'}
              icon="debug-continue"
              onClick={doing('resume')}
            >
              Resume
            </Button>
          )}
          {modelFailed && <Button onClick={doing('chooseModel')}>Choose a model</Button>}
        </div>
      )}
      {modelSummary && (
        <>
          <p class="caption">In the model’s words</p>
          <blockquote>
            <Markdown text={modelSummary} />
          </blockquote>
        </>
      )}
      <Points title="Not done" points={notDone} />
      <Points title="Next" points={next} />
      {confirmed.length > 0 && (
        <Fold summary={<span class="caption">Confirmed ({confirmed.length})</span>}>
          <Bullets points={confirmed} />
        </Fold>
      )}
    </section>
  );
}
