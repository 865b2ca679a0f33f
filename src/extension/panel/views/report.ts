import type { Check } from '../../../core/domain/checks';
import type { RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import { counted } from '../../../core/util/wording';
import { type ReportView, STATUS_WORDS } from '../../../protocol';
import { clip } from './bounds';
import { STOP_TITLES } from './timeline';

const WENT_STALE =
  'Something has changed since the checks ran. Verify again, or take that change back.';

export function reportOf(
  { mode: kind, stop }: RunState,
  { report, verdict, headline, checks }: RunResult,
): ReportView {
  const ending = stop ? STOP_TITLES[stop.reason] : 'Interrupted';
  const common = {
    title: kind === 'check' ? 'Result' : ending,
    modelSummary: report.modelSummary && clip(report.modelSummary),
    canResume: kind === 'fix' && stop?.reason !== 'finished',
    modelFailed: stop?.reason === 'model-error',
  };
  // This comes and goes as the user types, so it stays as short as the report that it replaces.
  if (headline === 'stale')
    return { ...common, why: WENT_STALE, confirmed: [], notDone: [], next: [] };

  // The report names a check by its id, and the checklist above it by its title.
  const checkOf = (line: string): Check | undefined =>
    checks.find(({ id, status, detail }) => line === `${id} (${status}): ${detail}`);
  const titled = (line: string): string => {
    const check = checkOf(line);
    return check ? `${check.title} (${STATUS_WORDS[check.status]}): ${check.detail}` : line;
  };
  const clipAll = (lines: string[]): string[] =>
    lines.slice(0, 50).map((line) => clip(titled(line), 2000));
  // A line for each pending check would only repeat the checklist, and push the changed files out of view.
  const pending = checks.filter(({ status }) => status === 'pending').length;
  const notDone = report.notDone.filter((line) => checkOf(line)?.status !== 'pending');
  return {
    ...common,
    why: clip(report.why),
    confirmed: verdict === 'verified' ? [] : clipAll(report.confirmed),
    notDone: [
      ...clipAll(notDone),
      ...(pending > 0 ? [`${counted(pending, 'check')} still pending.`] : []),
    ],
    next: clipAll(report.next),
  };
}
