// A project that verified without a sandbox must still verify. So what fails at the base is tried
// outside, and if it passes only there, the run goes on without the sandbox.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  baselineOf,
  describeWrittenPackages,
  failuresOf,
  passingKeys,
  requestFor,
  selectionOf,
  showsRefusedWrite,
  suiteOf,
} from '../../checks';
import { MOST_TESTS_BY_NAME, selectionByName } from '../../checks/reports';
import type { Evidence, EvidenceRequest } from '../../domain/evidence';
import { sandboxLevelOf } from '../../domain/sandbox';
import type { RunState } from '../../domain/state';
import { testKey, type TestReport, type TestSelection } from '../../domain/tests';
import { filesBelow } from '../../project';
import { originOf } from '../../state';
import { listedNames, quoted } from '../../util/wording';
import { cachedRun } from '../cached-run';
import { environmentOf } from '../environment';
import { executeInCopy } from '../execute';
import type { RunContext } from '../run-context';

interface RetryOptions {
  signal: AbortSignal;
  /** No earlier evidence is reused. */
  fresh?: boolean;
}

interface BothRuns {
  inside: TestReport;
  outside: TestReport;
}

const retried = new WeakSet<Evidence>();

/** It may run in the scratch copy. Lifting the sandbox changes the key of every later request. */
export async function liftSandboxIfNeeded(run: RunContext, options: RetryOptions): Promise<void> {
  const { log } = run;
  if (sandboxLevelOf(log.state) !== 'auto') return;

  for (const failed of failedRuns(log.state).filter((evidence) => !retried.has(evidence))) {
    const need = await retryAtBase(run, failed, options);
    options.signal.throwIfAborted();
    retried.add(failed);
    if (need === undefined) continue;

    const reason = `At the base, ${need}, so tests and checks run with your own rights. The option \`--sandbox strict\` forbids that.`;
    log.record({ type: 'sandboxed', sandbox: { status: 'lifted', reason } });
    log.record({ type: 'notice', text: reason });
    return;
  }
}

function failedRuns(state: RunState): Evidence[] {
  const runs = [...state.evidence.values()].filter(
    ({ request }) => request.purpose === 'extra' && request.snapshot === state.snapshot,
  );
  const tests = baselineOf(state) ?? brokenSuite(state);
  if (tests) runs.unshift(tests);
  return runs.filter(({ request, report }) => request.sandbox === 'auto' && hasFailed(report));
}

/** A suite that stopped early or failed in no test. No check need ask for the baseline then. */
function brokenSuite(state: RunState): Evidence | undefined {
  const suite = suiteOf(state);
  if (!suite) return undefined;
  const isBroken = suite.report.gap !== undefined || failuresOf(suite.report).length === 0;
  return isBroken ? suite : undefined;
}

/** A timeout is not tried again: it would take the whole time limit once more. */
function hasFailed(report: TestReport): boolean {
  if (report.ending === 'setup-fault') return true;
  return report.ending === 'exited' && (report.exitCode !== 0 || failuresOf(report).length > 0);
}

/** What the base does only outside the sandbox, as a clause. Undefined if nothing. */
async function retryAtBase(
  run: RunContext,
  failed: Evidence,
  options: RetryOptions,
): Promise<string | undefined> {
  const whole = requestAtBase(run.log.state, failed.request);
  const isBaseline =
    failed.request.purpose === 'baseline' && failed.request.snapshot === whole.snapshot;
  const inside = isBaseline ? failed.report : await runAtBase(run, whole, options);
  if (!hasFailed(inside) || !(await isUsersOwnCode(run, inside))) return undefined;

  const request = { ...whole, only: selectionOfFailures(inside) };
  const outside = await runAtBase(run, { ...request, sandbox: undefined }, options);
  const need = describeNeed(request.command, { inside, outside });
  // What was refused may be there by now, so that a second try inside would pass.
  if (need === undefined || showsRefusedWrite(inside)) return need;
  // A flaky test, or one that fails only beside others, says nothing about the sandbox.
  const again = await executeInCopy(run, request, options);
  return describeNeed(request.command, { inside: again, outside });
}

/** The run's first base. That of a follow-up holds a model's code, which must stay inside. */
function requestAtBase(state: RunState, { purpose, command }: EvidenceRequest): EvidenceRequest {
  const baseline = requestFor(state, 'baseline', originOf(state).snapshot);
  return purpose === 'extra' ? { ...baseline, purpose, command } : baseline;
}

/** Undefined, for the whole command, where it failed in no known test. */
function selectionOfFailures(report: TestReport): TestSelection | undefined {
  const failures = failuresOf(report);
  const canBeNamed = report.errors.length === 0 && failures.length <= MOST_TESTS_BY_NAME;
  return canBeNamed ? selectionByName(failures) : selectionOf(failures);
}

function describeNeed(command: string, runs: BothRuns): string | undefined {
  const { inside, outside } = runs;
  if (outside.ending !== 'exited' || !hasFailed(inside)) return undefined;
  const names = passedOnlyOutside(command, runs);
  if (names.length > 0) return `${listedNames(names)} passed only outside the sandbox`;

  // A test that shows the bug fails outside too, but no fix could make it pass inside.
  if (!showsRefusedWrite(inside) || showsRefusedWrite(outside)) return undefined;
  return `${quoted(command)} could write its files only outside the sandbox`;
}

function passedOnlyOutside(command: string, { inside, outside }: BothRuns): string[] {
  const [passedInside, passedOutside] = [passingKeys(inside), passingKeys(outside)];
  const gained = outside.tests.filter(
    (test) => passedOutside.has(testKey(test)) && !passedInside.has(testKey(test)),
  );
  if (gained.length > 0) return gained.map(({ name }) => name);
  return hasFailed(outside) ? [] : [command];
}

/**
 * A copy of the base also takes the installed packages and some ignored files from the workspace,
 * where a model or its tests may have changed them.
 */
async function isUsersOwnCode({ log, workspace }: RunContext, base: TestReport): Promise<boolean> {
  const { totals, ignoredBefore, startedAt } = log.state;
  if (totals.toolCalls === 0) return true;
  if (ignoredBefore.size > 0) return false;
  const { key } = await environmentOf(workspace, log.state.options.carry);
  if (key !== originOf(log.state).environment.key) return false;
  for (const path of base.carried ?? []) {
    if (await hasChangedSince(join(workspace.root, path), startedAt)) return false;
  }
  return true;
}

async function hasChangedSince(path: string, time: number): Promise<boolean> {
  for (const name of ['', ...(await filesBelow(path, () => true))]) {
    const stats = await lstat(join(path, name)).catch(() => undefined);
    if (stats && stats.mtimeMs > time) return true;
  }
  return false;
}

function runAtBase(
  run: RunContext,
  request: EvidenceRequest,
  { signal, fresh }: RetryOptions,
): Promise<TestReport> {
  async function make(): Promise<TestReport> {
    const hasPrivatePackages = request.sandbox === undefined;
    const report = await executeInCopy(run, request, { signal, hasPrivatePackages });
    const harm = describeWrittenPackages([report]);
    if (harm) run.log.record({ type: 'notice', text: harm });
    return report;
  }
  return cachedRun(run, request, make, { fresh });
}
