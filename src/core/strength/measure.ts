// Finds the changed lines that the suite runs, and plants faults in them, one at a time.
import {
  baselineOf,
  comparisonOf,
  hasPassed,
  passingKeys,
  selectionOf,
  strengthKey,
  suiteOf,
} from '../checks';
import { whyUnusable } from '../checks/report-wording';
import { keysOf, selectionByName } from '../checks/reports';
import { sentences } from '../checks/rule';
import type { SnapshotId } from '../domain/files';
import type { RunState } from '../domain/state';
import type { FaultOutcome, MeasuredStrength } from '../domain/strength';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import type { RunContext } from '../evidence';
import { listedNames } from '../util/wording';
import { withinBudget } from './budget';
import { type Candidate, type Candidates, candidatesIn, Reach } from './candidates';
import { sourceAtOrigin } from './changed-source';
import { FaultTrials, type TestGroup } from './fault-trials';

/** Stopping takes a moment, and must fit into two runs of the suite too. */
const BUDGET = { suites: 2, leastMs: 60_000, toStopMs: 2000 };
/** A suite below this is mostly its own start, so a part of it saves nothing. */
const QUICK_SUITE_MS = 3000;
const LONG_RUN_MS = 8000;
const ANY_ANSWER: FaultOutcome[] = ['caught', 'invalid', 'survived'];
const OUT_OF_TIME = 'The time ran out. Measuring again goes on from there.';

export interface MeasureRequest {
  signal: AbortSignal;
  budgetSeconds?: number;
  /** No earlier test run is reused. */
  fresh?: boolean;
  onUpdate?: (soFar: MeasuredStrength) => void;
}

/** Undefined if the suite has not run on the present files, they change, or it is cancelled. */
export async function measureStrength(
  run: RunContext,
  request: MeasureRequest,
): Promise<MeasuredStrength | undefined> {
  const { state } = run.log;
  const suite = suiteOf(state)?.report;
  if (suite?.ending !== 'exited' || !comparisonOf(state)) return undefined;
  const seconds = request.budgetSeconds ?? state.options.strengthBudgetSeconds;
  const usualMs = Math.max(BUDGET.leastMs, BUDGET.suites * suite.durationMs) - BUDGET.toStopMs;
  const strength = await withinBudget(
    seconds ? seconds * 1000 : usualMs,
    request.signal,
    (signal) => new Measurement(run, suite, { ...request, signal }).make(),
  );
  const isCurrent = strength.key === strengthKey(run.log.state);
  return isCurrent && !request.signal.aborted ? strength : undefined;
}

class Measurement {
  readonly #snapshot: SnapshotId;
  readonly #key: string;
  readonly #tests: TestResult[];
  readonly #likeliest: TestResult[];
  readonly #trials: FaultTrials;
  readonly #outcomes = new Map<Candidate, FaultOutcome>();
  readonly #gaps: string[] = [];
  #candidates: Candidates = { statements: [], faults: [], unread: [] };
  #reach = new Reach(undefined);

  constructor(
    private readonly run: RunContext,
    private readonly suite: TestReport,
    private readonly request: MeasureRequest,
  ) {
    const { state } = run.log;
    this.#snapshot = state.snapshot;
    this.#key = strengthKey(state);
    this.#tests = suite.tests.filter(hasPassed);
    this.#likeliest = suite.durationMs < QUICK_SUITE_MS ? [] : testsOfChange(state, this.#tests);
    this.#trials = new FaultTrials(run, { ...request, suiteMs: suite.durationMs });
  }

  async make(): Promise<MeasuredStrength> {
    const since = await sourceAtOrigin(this.run);
    this.#candidates = await candidatesIn(this.run.workspace, since, this.#snapshot);
    const { statements, unread } = this.#candidates;
    if (unread.length > 0) this.#gaps.push(`No fault can be planted in ${listedNames(unread, 3)}.`);
    this.#report();

    if (this.#tests.length === 0) {
      this.#gaps.push('The test command names no test that passes.');
    } else {
      if (statements.some(({ mark }) => mark !== undefined)) await this.#measureReach(since);
      await this.#plantFaults();
    }
    if (this.request.signal.aborted) this.#gaps.push(OUT_OF_TIME);
    else if (this.#tests.length > 0 && this.#open().length > 0) {
      this.#gaps.push('The tests of some lines could not run in a scratch copy.');
    }
    return this.#report();
  }

  async #measureReach(since: SnapshotId): Promise<void> {
    // A run of named files leaves out the command's linters, which would refuse marks and faults.
    const report = await this.#trials.runMarked(since, selectionOf(this.#tests));
    const passing = passingKeys(report);
    if (report.marksRun && this.#tests.every((test) => passing.has(testKey(test)))) {
      this.#reach = new Reach(report.marksRun);
    } else if (report.ending !== 'cancelled') {
      const reason = whyUnusable(report) ?? 'some did not pass in a marked copy';
      this.#gaps.push(`Which lines the tests run was not measured: ${reason}.`);
    }
    this.#report();
  }

  /**
   * Most faults fall to the change's own tests. Only the rest meet every test that runs the line,
   * and where that takes long, they wait until all others have had their turn.
   */
  async #plantFaults(): Promise<void> {
    const postponed: { fault: Candidate; group: TestGroup }[] = [];
    for (const fault of this.#open()) {
      const likeliest = this.#reach.testsThatMayRun(fault, this.#likeliest);
      const only = selectionByName(likeliest);
      if (only) await this.#try(fault, { tests: likeliest, only }, ['caught', 'invalid']);
      if (this.#outcomes.has(fault)) continue;

      const tests = this.#reach.testsThatMayRun(fault, this.#tests);
      const group = { tests, only: selectionOf(tests) };
      const expectedMs = (this.suite.durationMs * tests.length) / this.#tests.length;
      if (expectedMs > LONG_RUN_MS) postponed.push({ fault, group });
      else await this.#try(fault, group, ANY_ANSWER);
    }
    postponed.sort((a, b) => a.group.tests.length - b.group.tests.length);
    for (const { fault, group } of postponed) await this.#try(fault, group, ANY_ANSWER);
  }

  async #try(fault: Candidate, group: TestGroup, decisive: FaultOutcome[]): Promise<void> {
    if (this.request.signal.aborted || this.run.log.state.snapshot !== this.#snapshot) return;
    const outcome = await this.#trials.tryFault(fault, group);
    if (!decisive.includes(outcome)) return;
    this.#outcomes.set(fault, outcome);
    this.#report();
  }

  #reachable(): Candidate[] {
    return this.#candidates.faults.filter((fault) => !this.#reach.isUnrun(fault));
  }

  #open(): Candidate[] {
    return this.#reachable().filter((fault) => !this.#outcomes.has(fault));
  }

  #report(): MeasuredStrength {
    const faults = this.#reachable().map((fault) => {
      const { file, line, original, replacement } = fault;
      const outcome = this.#outcomes.get(fault) ?? 'not-examined';
      return { file, line, original, replacement, outcome };
    });
    const strength = {
      snapshot: this.#snapshot,
      key: this.#key,
      faults: faults.sort((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line),
      unrun: this.#reach.unrunAmong(this.#candidates.statements),
      isCutShort: this.request.signal.aborted || undefined,
      gap: sentences(...this.#gaps) || undefined,
    };
    this.request.onUpdate?.(strength);
    return strength;
  }
}

/** The new tests, or else those of the test files that changed. */
function testsOfChange(state: RunState, tests: TestResult[]): TestResult[] {
  const passedAtBase = keysOf(baselineOf(state)?.report.tests.filter(hasPassed) ?? tests);
  const added = tests.filter((test) => !passedAtBase.has(testKey(test)));
  const changed = new Set(comparisonOf(state)?.changes.map(({ path }) => path));
  const own = added.length > 0 ? added : tests.filter(({ file }) => changed.has(file));
  return own.length < tests.length ? own : [];
}
