import type { EvidenceRequest, Purpose } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import { sandboxLevelOf } from '../domain/sandbox';
import type { RunState } from '../domain/state';
import type { TestReport } from '../domain/tests';
import { quoted } from '../util/wording';
import { copyAndBuildFor } from './build-need';
import { describeFailures } from './report-wording';
import { awaiting, evidenceFor } from './requests';
import type { Outcome, Rule } from './rule';

/** Each command that the user named, such as a linter, exits 0 on the present files. */
export function extraChecks({ options }: RunState): Rule[] {
  const commands = [...new Set(options.extraChecks)];
  return commands.map((command) => ({
    id: `check:${command}`,
    title: command,
    command,
    judge: (state) => judge(state, command),
  }));
}

export function extraRequestFor(
  state: RunState,
  command: string,
  purpose: Purpose,
  snapshot: SnapshotId,
): EvidenceRequest {
  return {
    purpose,
    snapshot,
    environment: state.environment.key,
    command,
    ...copyAndBuildFor(state, purpose),
    sandbox: sandboxLevelOf(state),
  };
}

export function hasExitedZero({ ending, exitCode }: TestReport): boolean {
  return ending === 'exited' && exitCode === 0;
}

function judge(state: RunState, command: string): Outcome {
  const request = extraRequestFor(state, command, 'extra', state.snapshot);
  const run = evidenceFor(state, request);
  if (!run) return awaiting(state, request);
  return { ...judgeReport(run.report, quoted(command)), evidence: [run] };
}

function judgeReport(report: TestReport, command: string): Outcome {
  const { ending, exitCode, gap } = report;
  if (hasExitedZero(report)) {
    return { status: 'pass', detail: `${command} exited 0.` };
  }
  if (ending === 'setup-fault') {
    const cause = gap ?? `${command} could not be run.`;
    return { status: 'unavailable', detail: `Set-up fault: ${cause}` };
  }
  const ended = ending === 'timeout' ? 'timed out' : `exited with status ${exitCode ?? 'none'}`;
  return {
    status: 'fail',
    detail: gap ?? `${command} ${ended}.`,
    remedy: { action: 'Make it exit 0.', failures: describeFailures(report) },
  };
}
