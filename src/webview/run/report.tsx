import type { VNode } from 'preact';
import type { ReportView } from '../../protocol';
import { ModelNotes, ModelWords } from '../kit/model-words';
import { Sentence } from '../kit/text';

export function Report({ report }: { report: ReportView }): VNode {
  const { title, why, notDone, modelSummary } = report;
  return (
    <section class="report" aria-label="Report" data-testid="stop-report">
      <h2>{title}</h2>
      <p class="plain">
        <Sentence text={why} />
      </p>
      {modelSummary && <ModelWords text={modelSummary} />}
      <ModelNotes title="Not done, by the model’s notes" notes={notDone} />
    </section>
  );
}
