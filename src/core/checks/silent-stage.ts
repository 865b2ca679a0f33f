// A test command can check more than its runner names: a smoke script, a type check, a linter.
// If such a stage fails as first written and passes now, the change took it out or bent it.
import type { ComparedChange, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestReport } from '../domain/tests';
import { identityOf, isAdded, pathsOf, testSideChanges } from './changes';
import { finding, unlessWaived } from './findings';
import type { ProofInputs } from './proof-inputs';
import { describeFailures, describeStageError } from './report-wording';
import { failuresOf } from './reports';
import { awaiting, evidenceFor, isReusable, requestFor } from './requests';
import { type Outcome, sentences } from './rule';

const COVERAGE_LIMIT_MESSAGES = [
  /coverage.{0,200}(threshold|not (meet|met|reached)|less than)/gi,
  /(incomplete|insufficient) coverage/gi,
  /coverage checks have not been met/gi,
  /fail.under/gi,
];

/** New code that only the new tests reach leaves the original tests below a coverage limit. */
export function missesCoverageLimit({ output, tests }: TestReport): boolean {
  const found = COVERAGE_LIMIT_MESSAGES.flatMap((message) => output.match(message) ?? []);
  // Runners print the names of tests too.
  return found.some((words) => !tests.some(({ name }) => name.includes(words)));
}

/** Where the original tests all hold. Undefined if no stage was silenced. */
export function judgeSilentStage(
  state: RunState,
  inputs: ProofInputs,
  originals: Evidence,
): Outcome | undefined {
  const changes = testSideChanges(inputs.comparison);
  const rewritten = changes.filter((change) => !isAdded(change));
  const causes = rewritten.length > 0 ? rewritten : changes;
  return judgeStages(state, inputs, { run: originals, causes });
}

/** An original test that fails hides the stages after it, so they run with the present tests. */
export function judgeStagesApart(state: RunState, inputs: ProofInputs): Outcome | undefined {
  const { originalStages, changes } = inputs.comparison;
  if (originalStages === undefined || inputs.suite.report.exitCode !== 0) return undefined;
  const request = requestFor(state, 'originals', originalStages);
  const run = evidenceFor(state, request);
  if (!run) return awaiting(state, request);
  const causes = changes.filter(({ definesStage }) => definesStage);
  return isReusable(run.report) ? judgeStages(state, inputs, { run, causes }) : undefined;
}

interface StagesAsWritten {
  run: Evidence;
  /** The changed files that this run had as first written. */
  causes: ComparedChange[];
}

function judgeStages(
  state: RunState,
  { suite, baseline, comparison }: ProofInputs,
  asWritten: StagesAsWritten,
): Outcome | undefined {
  const { report } = asWritten.run;
  const stageFailed = report.exitCode !== 0 && failuresOf(report).length === 0;
  const passesNow = suite.report.exitCode === 0;
  if (!stageFailed || !passesNow || missesCoverageLimit(report)) return undefined;

  if (baseline.report.exitCode !== 0) {
    // Before a project's first tests, there was no command to pass.
    if (report.tests.length === 0) return undefined;
    // The stage may fail in any copy, whatever the files.
    const request = requestFor(state, 'control', comparison.snapshot);
    const control = evidenceFor(state, request);
    if (!control) return awaiting(state, request);
    if (control.report.exitCode !== 0) return undefined;
  }
  return { ...silenced(state, asWritten), evidence: [baseline, asWritten.run] };
}

function silenced(state: RunState, { run, causes }: StagesAsWritten): Outcome {
  const detail = sentences(
    'As first written, the test command fails on the new source, in a stage that names no test.',
    describeStageError(run.report),
  );
  const remedy = {
    action:
      'Put the original scripts and tests back, and make the whole command pass by changing the source.',
    userDecidesIf: 'the task really changes them',
    failures: describeFailures(run.report),
  };
  const found = finding(state, {
    kind: 'test-change',
    summary: detail,
    files: pathsOf(causes),
    identity: ['stage', causes.map(identityOf)],
  });
  return unlessWaived({ status: 'fail', detail, remedy }, [found]);
}
