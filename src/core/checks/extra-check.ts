import type { EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { quoted } from '../util/wording';
import { describeFailures } from './reports';
import { awaiting, evidenceFor, type Outcome } from './requests';
import type { Rule } from './rule';

export function extraChecks({ options }: RunState): Rule[] {
  return [...new Set(options.extraChecks)].map((command) => ({
    id: `check:${command}`,
    title: command,
    command,
    judge: (state) => extraCheck(state, command),
  }));
}

function extraCheck(state: RunState, command: string): Outcome {
  const request: EvidenceRequest = {
    purpose: 'extra',
    snapshot: state.snapshot,
    environment: state.environment.key,
    command,
  };
  const run = evidenceFor(state, request);
  if (!run) return awaiting(state, request);
  const { ending, exitCode, gap } = run.report;
  const evidence = [run];
  if (ending === 'exited' && exitCode === 0)
    return { status: 'pass', detail: `${quoted(command)} exited 0.`, evidence };
  if (ending === 'setup-fault')
    return {
      status: 'unavailable',
      detail: `Set-up fault: ${gap ?? `${quoted(command)} could not be run.`}`,
      evidence,
    };
  const detail =
    gap ??
    `${quoted(command)} ${ending === 'timeout' ? 'timed out' : `exited with status ${exitCode ?? 'none'}`}.`;
  return {
    status: 'fail',
    detail,
    remedy: { action: 'Make it exit 0.', failures: describeFailures(run.report) },
    evidence,
  };
}
