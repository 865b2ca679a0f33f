// The test runs of one measurement. They are cached by content, and not journalled.
import { passingKeys, requestFor } from '../checks';
import type { EvidenceRequest } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { FaultOutcome } from '../domain/strength';
import { testKey, type TestReport, type TestResult, type TestSelection } from '../domain/tests';
import { type RunContext, storeText } from '../evidence';
import { cachedRun } from '../evidence/cached-run';
import { executeInCopy } from '../evidence/execute';
import { executeRewritten } from '../evidence/rewriting/execute';
import { languageOf } from '../syntax';
import type { Candidate } from './candidates';
import { outcomeOf } from './fault-outcome';

const HANG = { timesControl: 3, extraMs: 4000 };

/** Some tests that pass in the workspace, and how to run them. */
export interface TestGroup {
  tests: TestResult[];
  only: TestSelection | undefined;
}

export class FaultTrials {
  /** Taken at the start, since the state moves on with the files. */
  readonly #request: EvidenceRequest;
  readonly #controls = new Map<string, TestReport>();
  /** A control may find its program in the compiler's cache. A marked copy cannot. */
  #compileMs = 0;

  constructor(
    private readonly run: RunContext,
    private readonly options: { signal: AbortSignal; fresh?: boolean; suiteMs: number },
  ) {
    this.#request = requestFor(run.log.state, 'fault', run.log.state.snapshot);
  }

  async runMarked(changedSince: SnapshotId, only: TestSelection | undefined): Promise<TestReport> {
    const { run } = this;
    const { signal, fresh, suiteMs } = this.options;
    const request: EvidenceRequest = { ...this.#request, purpose: 'lines', only, changedSince };
    const make = (): Promise<TestReport> =>
      executeRewritten({ run, request, execution: { signal } });
    const report = await cachedRun(run, request, make, { fresh });
    this.#compileMs = Math.max(0, report.durationMs - suiteMs);
    return report;
  }

  async tryFault(fault: Candidate, { tests, only }: TestGroup): Promise<FaultOutcome> {
    const control = await this.#control(only);
    const passing = passingKeys(control);
    const watching = tests.filter((test) => passing.has(testKey(test)));
    if (control.ending !== 'exited' || watching.length === 0) return 'not-examined';

    const { workspace, log } = this.run;
    const version = await storeText(workspace, fault.plantIn(fault.text), fault.version);
    const snapshot = await workspace.derive(
      this.#request.snapshot,
      new Map([[fault.file, version]]),
    );
    const isCompiled = ['go', 'rust'].includes(languageOf(fault.file) ?? '');
    const usualMs = control.durationMs + (isCompiled ? this.#compileMs : 0);
    const timeoutMs = HANG.extraMs + HANG.timesControl * usualMs;
    // Where the command's own limit comes first, a slow run is no hang.
    const canHang = timeoutMs <= log.state.options.commandTimeoutSeconds * 1000;
    const report = await this.#runTests({ ...this.#request, snapshot, only }, timeoutMs, canHang);
    if (report.ending === 'timeout' && !canHang) return 'not-examined';
    return outcomeOf(report, watching, fault.file);
  }

  /** Tests that lean on their neighbours fail on their own, and would seem to catch any fault. */
  async #control(only: TestSelection | undefined): Promise<TestReport> {
    const key = JSON.stringify(only ?? null);
    const report = this.#controls.get(key) ?? (await this.#runTests({ ...this.#request, only }));
    this.#controls.set(key, report);
    return report;
  }

  #runTests(
    request: EvidenceRequest,
    timeoutMs?: number,
    keepsTimeout = false,
  ): Promise<TestReport> {
    const { signal, fresh } = this.options;
    const make = (): Promise<TestReport> => executeInCopy(this.run, request, { signal, timeoutMs });
    return cachedRun(this.run, request, make, { fresh, keepsTimeout });
  }
}
