import type { VNode } from 'preact';
import type { ReportView } from '../../protocol';
import { Markdown } from '../kit/markdown';
import { Points, Sentence } from '../kit/text';

export function Report({ report }: { report: ReportView }): VNode {
  const { title, why, notDone, modelSummary } = report;
  return (
    <section class="report" aria-label="Report" data-testid="stop-report">
      <h2>{title}</h2>
      <p class="plain">
        <Sentence text={why} />
      </p>
      {modelSummary && (
        <>
          <p class="caption">In the model’s words</p>
          <blockquote>
            <Markdown text={modelSummary} />
          </blockquote>
        </>
      )}
      <Points title="Not done, by the model’s notes" points={notDone} />
    </section>
  );
}
