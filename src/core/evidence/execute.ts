// Makes one run, and reports what happened. What that means is for the checks to say.
import {
  baselineOf,
  comparisonOf,
  failureKey,
  failuresOf,
  hasPassed,
  hasRun,
  passingKeys,
  quotedError,
  suiteOf,
} from '../checks';
import { messageOf } from '../domain/errors';
import { type EvidenceRequest, runsInWorkspace } from '../domain/evidence';
import { testKey, type TestReport } from '../domain/tests';
import type { ProcessResult } from '../process';
import { ownBuildOf } from '../project';
import { quoted } from '../util/wording';
import type { ScratchCopy } from '../workspace';
import { buildInCopy, hasRemadeCarriedFile, outputKeyOf, outputOfBase } from './build';
import { withBypassableFailures } from './bypassable';
import { lacksOutput } from './missing-output';
import {
  type Execution,
  type Job,
  reportWithoutTests,
  runBuildCommand,
  runCommand,
} from './run-command';
import type { RunContext } from './run-context';

export type { Execution } from './run-command';

const KEPT_NAMES = 20;
const NOTHING_TO_BUILD = 'exit 0';
const MEND_THE_BUILD =
  "Name one that works with `--build-command COMMAND` or the setting `proofloop.buildCommand`, or build nothing with `--build-command ''`.";

interface Attempt {
  report: TestReport;
  /** It failed for want of a file that a build may make. */
  lacksOutput: boolean;
  /** The copy took code from the workspace that a build may have made. */
  mayHaveOutput?: boolean;
}

/** The output in the workspace may be from any version, so a run that needs some gets a copy. */
export function executeInWorkspace(
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  if (request.needsBuild) return executeInCopy(run, request, execution);
  return runCommand({ run, request, execution });
}

/** A copy that cannot be made is a fault of the set-up, and says nothing about the code. */
export async function executeInCopy(
  run: RunContext,
  request: EvidenceRequest,
  execution: Execution,
): Promise<TestReport> {
  const job = { run, request, execution };
  try {
    execution.signal.throwIfAborted();
    const report = request.needsBuild ? (await runBuilt(job)).report : await buildIfNeeded(job);
    if (report.build?.outcome === 'failed') return await withBlame(job, report);
    return await withBypassableFailures({ request, report }, run.workspace);
  } catch (error) {
    if (execution.signal.aborted) return reportWithoutTests({ ending: 'cancelled' });
    const gap = `The scratch copy could not be made: ${messageOf(error)}`;
    return reportWithoutTests({ ending: 'setup-fault', gap });
  }
}

/** Builds only after a run without output went wrong, and goes by the build only if that helps. */
async function buildIfNeeded(job: Job): Promise<TestReport> {
  const plain = await withCopy(job, undefined, (copy) => attempt(job, copy));
  if (await hasCarriedOutput(job, plain)) return (await runBuilt(job)).report;
  if (!isWorthBuilding(job, plain)) return plain.report;

  const built = await runBuilt(job);
  const { outcome, durationMs = 0 } = built.report.build ?? {};
  const suppliesOutput = plain.lacksOutput && (outcome === 'failed' || !built.lacksOutput);
  if (suppliesOutput || gainsTests(plain.report, built.report)) return built.report;
  return { ...plain.report, build: { outcome: 'unneeded', durationMs } };
}

/** A name cannot tell generated code from stale output, so the build is asked, once, at the base. */
async function hasCarriedOutput(job: Job, { report, mayHaveOutput }: Attempt): Promise<boolean> {
  const { run, request } = job;
  const isWholeBaseline = request.purpose === 'baseline' && !request.only;
  if (!mayHaveOutput || !isWholeBaseline || report.ending !== 'exited') return false;
  return withCopy(job, await outputKeyOf(run, request), async (copy) => {
    const { exitCode } = await build(job, copy);
    return exitCode === 0 && hasRemadeCarriedFile(copy);
  });
}

function isWorthBuilding({ run, request }: Job, { report, lacksOutput }: Attempt): boolean {
  if (request.build === undefined || report.ending === 'cancelled') return false;
  const { state } = run.log;
  const suite = suiteOf(state)?.report;
  if (request.purpose === 'control' && suite && differs(report, suite)) return true;
  const didNotHelp = baselineOf(state)?.report.build?.outcome === 'unneeded';
  return lacksOutput && (request.purpose === 'control' || !didNotHelp);
}

/** Whether a copy fails or skips a test in a way that the workspace does not. */
function differs(control: TestReport, suite: TestReport): boolean {
  const failing = new Set(failuresOf(suite).map(failureKey));
  if (failuresOf(control).some((test) => !failing.has(failureKey(test)))) return true;
  if (control.gap !== undefined && suite.gap === undefined) return true;
  const passing = passingKeys(suite);
  return control.tests.some((test) => !hasPassed(test) && passing.has(testKey(test)));
}

/** Whether a test passes that did not, or runs that did not. */
function gainsTests(before: TestReport, after: TestReport): boolean {
  const passed = passingKeys(before);
  const ran = new Set(before.tests.filter(hasRun).map(testKey));
  return after.tests
    .filter(hasRun)
    .some((test) => !ran.has(testKey(test)) || (hasPassed(test) && !passed.has(testKey(test))));
}

async function runBuilt(job: Job): Promise<Attempt> {
  await learnOutputOfBase(job);
  return withCopy(job, await outputKeyOf(job.run, job.request), async (copy) => {
    const ownCommand = await buildCommandIn(job, copy);
    const command = ownCommand === job.request.build ? undefined : ownCommand;
    const result = copy.hasOutput ? undefined : await build(job, copy);
    if (result && result.exitCode !== 0) {
      return { report: reportOfFailedBuild(ownCommand, result), lacksOutput: true };
    }
    const { report, lacksOutput } = await attempt(job, copy);
    const outcome = result ? 'built' : 'reused';
    const durationMs = result?.durationMs ?? 0;
    return { report: { ...report, build: { outcome, durationMs, command } }, lacksOutput };
  });
}

/**
 * What the base's build makes is carried into no other copy. Else a change that deletes or empties
 * the build would be tested on the workspace's old output.
 */
async function learnOutputOfBase(job: Job): Promise<void> {
  const { run, request } = job;
  const { state } = run.log;
  if (request.snapshot === state.base || outputOfBase(run, request)) return;
  const baseline = baselineOf(state)?.report;
  if (baseline?.carried?.length === 0 || baseline?.build?.outcome === 'failed') return;
  await buildBase(job);
}

/** Says whether it succeeded. */
async function buildBase(job: Job): Promise<boolean> {
  const atBase = { ...job, request: { ...job.request, snapshot: job.run.log.state.base } };
  return withCopy(atBase, await outputKeyOf(job.run, atBase.request), async (copy) => {
    const isKept = copy.hasOutput && outputOfBase(job.run, job.request) !== undefined;
    return isKept || (await build(atBase, copy)).exitCode === 0;
  });
}

/** Unless the user names one, each version has its own. Empty if it has none. */
async function buildCommandIn({ run, request }: Job, copy: ScratchCopy): Promise<string> {
  if (run.log.state.options.buildCommand !== undefined) return request.build ?? '';
  return (await ownBuildOf(copy.root)) ?? '';
}

async function build(job: Job, copy: ScratchCopy): Promise<ProcessResult> {
  const { run, request, execution } = job;
  const command = (await buildCommandIn(job, copy)) || NOTHING_TO_BUILD;
  const start = (): Promise<ProcessResult> => runBuildCommand(job, copy, command);
  const result = await buildInCopy(run, { request, copy, start });
  execution.signal.throwIfAborted();
  return result;
}

async function attempt(job: Job, copy: ScratchCopy): Promise<Attempt> {
  const { run, request } = job;
  const report = await runCommand(job, copy);
  const written = await copy.writtenPackageFiles();
  const isInDoubt = request.build !== undefined && !request.needsBuild;
  return {
    report: {
      ...report,
      notCarried: copy.notCarried.slice(0, KEPT_NAMES),
      carried: copy.carried.slice(0, KEPT_NAMES),
      writtenPackageFiles: written.length > 0 ? written.slice(0, KEPT_NAMES) : undefined,
    },
    mayHaveOutput: isInDoubt && copy.possibleOutput.length > 0,
    lacksOutput: isInDoubt && (await lacksOutput(report, copy, run.workspace)),
  };
}

function withCopy<Result>(
  { run, request, execution }: Job,
  outputKey: string | undefined,
  use: (copy: ScratchCopy) => Promise<Result>,
): Promise<Result> {
  const { snapshot, carry = [] } = request;
  const changes = comparisonOf(run.log.state)?.changes;
  const changed = changes?.filter(({ inSource }) => inSource).map(({ path }) => path);
  const { signal, hasPrivatePackages } = execution;
  const isBuiltChange = outputKey !== undefined && snapshot !== run.log.state.base;
  const knownOutput = isBuiltChange ? outputOfBase(run, request) : undefined;
  const options = { carry, changed, knownOutput, outputKey, hasPrivatePackages, signal };
  return run.workspace.withScratch(snapshot, options, use);
}

function reportOfFailedBuild(build: string, result: ProcessResult): TestReport {
  const { ending, exitCode, output, durationMs } = result;
  const report = reportWithoutTests({
    ending: ending === 'not-started' ? 'setup-fault' : ending,
    exitCode,
    output,
    build: { outcome: 'failed', durationMs },
  });
  const failed = `The build ${quoted(build)} ${ending === 'timeout' ? 'timed out' : 'failed'}`;
  const error = quotedError(report);
  return { ...report, gap: error ? `${failed}: ${error}.` : `${failed}.` };
}

/** A build that fails at the base says nothing about the change. */
async function withBlame(job: Job, report: TestReport): Promise<TestReport> {
  const { purpose } = job.request;
  const isOfPresentFiles = runsInWorkspace(purpose);
  const isSetupFault = purpose === 'baseline' || (isOfPresentFiles && !(await baseBuilds(job)));
  if (!isSetupFault) return report;
  const where = isOfPresentFiles ? 'It does at the base too.' : 'That is at the base.';
  return { ...report, ending: 'setup-fault', gap: `${report.gap} ${where} ${MEND_THE_BUILD}` };
}

async function baseBuilds(job: Job): Promise<boolean> {
  const outcome = baselineOf(job.run.log.state)?.report.build?.outcome;
  if (outcome === 'failed') return false;
  if (outcome === 'built' || outcome === 'reused') return true;
  return buildBase(job);
}
