import type { CurrentRun } from '../runs/current-run';
import type { Runs } from '../runs/runs';
import type { Starter } from '../tasks/starter';
import { oneLine } from '../wording';
import { mendingMessage, type PlacedFinding } from './placed-findings';

interface MendingParts {
  currentRun: CurrentRun;
  runs: Runs;
  starter: Starter;
}

/** Hands a finding to the run's model. Changes that were only verified have none, and get a task. */
export async function mendFinding(
  { currentRun, runs, starter }: MendingParts,
  finding: PlacedFinding,
): Promise<void> {
  const { session, folder } = currentRun.requireIdle();
  const message = mendingMessage(finding);
  if (session.state.mode !== 'check') return runs.resume({ message });

  const about = `${finding.file}:${finding.line}`;
  const goal = `Mend this finding at ${about}: ${oneLine(finding.text)}`;
  return starter.fixFrom(() => ({ folder, goal, about, context: message }));
}
