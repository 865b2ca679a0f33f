// A command that names no tests proves a repair as a test proves a fix: in a scratch copy it fails
// at the base, passes on the present files (the control), and fails at the base again.
import { type Check, PROOF_CHECK } from '../domain/checks';
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestReport, TestResult } from '../domain/tests';
import { listedNames, quoted } from '../util/wording';
import { isAdded, pathsOf } from './changes';
import { notProven } from './claim';
import { extraRequestFor, hasExitedZero } from './extra-check';
import { unavailable } from './findings';
import { isAcceptable } from './proof-inputs';
import { quotedError, whyUnusable } from './report-wording';
import { failuresOf } from './reports';
import { awaiting, baselineOf, comparisonOf, evidenceFor, requestFor, suiteOf } from './requests';
import { AFTER_TESTS_PASS, type Outcome, sentences } from './rule';
import { testsPass } from './tests-pass';

interface Candidate {
  command: string;
  runs: Record<'now' | 'base' | 'control' | 'again', EvidenceRequest>;
  /** Whether a run at the base fails in the way that counts. */
  isBroken: (report: TestReport) => boolean;
}

const FIND_THE_COMMAND = {
  action: 'Mend what a command of this run reports.',
  userDecidesIf: 'none of its commands reports the problem',
};

export function repairProven(state: RunState, earlier: readonly Check[]): Outcome {
  const suiteCheck = earlier.find(({ id }) => id === testsPass.id);
  const isSuiteAcceptable = suiteCheck !== undefined && isAcceptable(suiteCheck);
  if (state.options.testCommand && !isSuiteAcceptable) return AFTER_TESTS_PASS;

  const candidates = candidatesOf(state);
  let doubt: Outcome | undefined;
  for (const candidate of candidates) {
    const outcome = judgeCandidate(state, candidate);
    if (outcome?.status === 'pass' || outcome?.needs) return outcome;
    doubt ??= outcome;
  }
  return doubt ?? nothingWasBroken(state, candidates);
}

/** Whether there is a command that could prove a repair, by the runs in hand. */
export function hasSomethingToRepair(state: RunState): boolean {
  return state.options.extraChecks.length > 0 || failsInStageAtBase(state);
}

export function failsInStageAtBase(state: RunState): boolean {
  const baseline = baselineOf(state);
  return baseline !== undefined && failsInStage(state, baseline.report);
}

/** The test command comes first: its run at the base is made for `tests-intact` anyway. */
function candidatesOf(state: RunState): Candidate[] {
  const extras = [...new Set(state.options.extraChecks)].map((command) => ({
    command,
    runs: {
      now: extraRequestFor(state, command, 'extra', state.snapshot),
      base: extraRequestFor(state, command, 'extra-base', state.base),
      control: extraRequestFor(state, command, 'extra-control', state.snapshot),
      again: extraRequestFor(state, command, 'extra-base-again', state.base),
    },
    isBroken: ({ exitCode }: TestReport) => exitCode !== 0,
  }));
  const command = state.options.testCommand;
  const suite = suiteOf(state);
  if (!command || !suite || !hasExitedZero(suite.report)) return extras;
  const runs = {
    now: suite.request,
    base: baselineOf(state)?.request ?? requestFor(state, 'baseline', state.base),
    control: requestFor(state, 'control', state.snapshot),
    again: requestFor(state, 'old-source-again', state.base),
  };
  return [{ command, runs, isBroken: (report) => failsInStage(state, report) }, ...extras];
}

/** The command failed, though no test did, and not for want of any test to run. */
function failsInStage(state: RunState, report: TestReport): boolean {
  if (report.ending !== 'exited' || report.exitCode === 0) return false;
  if (!failuresOf(report).every(isTypeError)) return false;
  // With some results and not all, the runner itself broke off.
  if (report.tests.length > 0) return report.gap === undefined;
  const added = new Set(pathsOf(comparisonOf(state)?.changes.filter(isAdded) ?? []));
  return suiteOf(state)?.report.tests.some(({ file }) => !added.has(file)) ?? false;
}

/** A report lists what `tsc` says as files that did not load. */
function isTypeError({ failure }: TestResult): boolean {
  return failure?.kind === 'load' && /^error TS\d+:/.test(failure.message);
}

/** Undefined if the base does not fail it. */
function judgeCandidate(state: RunState, candidate: Candidate): Outcome | undefined {
  const { runs, isBroken } = candidate;
  const command = quoted(candidate.command);
  const now = evidenceFor(state, runs.now);
  if (!now) return awaiting(state, runs.now);
  if (!hasExitedZero(now.report)) {
    return { status: 'pending', detail: `Judged once ${command} exits 0.` };
  }

  const base = evidenceFor(state, runs.base);
  if (!base) return awaiting(state, runs.base);
  const unusable = whyUnusable(base.report);
  if (unusable) {
    const detail = `${command} could not be run at the base in a scratch copy (${unusable}).`;
    return unavailable(state, PROOF_CHECK, { detail, evidence: [base] });
  }
  if (!isBroken(base.report)) return undefined;

  const control = evidenceFor(state, runs.control);
  if (!control) return awaiting(state, runs.control);
  if (!hasExitedZero(control.report)) return failsOnlyInCopy(state, command, control);

  const again = evidenceFor(state, runs.again);
  if (!again) return awaiting(state, runs.again);
  if (whyUnusable(again.report) || !isBroken(again.report)) {
    const detail = `${command} failed at the base once, but not a second time.`;
    return notProven(state, { detail, ...FIND_THE_COMMAND, evidence: [again] });
  }
  const error = quotedError(base.report);
  const detail = sentences(
    `${command} fails at the base and passes now.`,
    error && `There it printed ${error}.`,
  );
  return { status: 'pass', detail, evidence: [base, control, again] };
}

function failsOnlyInCopy(state: RunState, command: string, control: Evidence): Outcome {
  const cause = whyUnusable(control.report) ?? quotedError(control.report) ?? 'no output';
  const detail = sentences(
    `Set-up fault: ${command} passes in the workspace, and fails in a scratch copy of it (${cause}).`,
    'If it needs ignored files, name them with `--carry`, or in the setting `proofloop.carry`.',
  );
  return unavailable(state, PROOF_CHECK, { detail, evidence: [control] });
}

function nothingWasBroken(state: RunState, candidates: Candidate[]): Outcome {
  const commands = listedNames(candidates.map(({ command }) => command));
  const detail = sentences(
    candidates.length > 0
      ? `Outside the tests, nothing fails at the base in ${commands}.`
      : undefined,
    'Name the command that reports the problem with `--check`, or in the setting `proofloop.extraChecks`.',
  );
  return notProven(state, { detail, ...FIND_THE_COMMAND });
}
