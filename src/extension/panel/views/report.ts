import type { Report, RunResult } from '../../../core/domain/result';
import type { RunState } from '../../../core/domain/state';
import type { ReportView } from '../../../protocol';
import { clip } from './bounds';
import { stopTitle } from './timeline';

const LISTED_LINES = 50;
const ANSWER_CHARACTERS = 20_000;

export function reportOf(state: RunState, result: RunResult): ReportView {
  const { report } = result;
  return {
    title: titleOf(state, result),
    why: clip(report.why),
    modelSummary: summaryOf(state, report),
    notDone: report.notes.notDone.slice(0, LISTED_LINES).map((line) => clip(line, 2000)),
  };
}

/** An answer in plain text is on show already, as the last turn. */
function summaryOf({ stop, turns }: RunState, { modelSummary }: Report): string | undefined {
  if (!modelSummary || !stop?.answered) return modelSummary && clip(modelSummary);
  return turns.at(-1)?.text === modelSummary ? undefined : clip(modelSummary, ANSWER_CHARACTERS);
}

function titleOf({ mode, stop }: RunState, { outcome }: RunResult): string {
  if (mode === 'check') return 'Result';
  if (!stop) return 'Interrupted';
  const wasJudged = stop.reason === 'finished' && !stop.answered;
  if (wasJudged && outcome === 'unverified') return 'Checked, and not done';
  return stopTitle(stop);
}
