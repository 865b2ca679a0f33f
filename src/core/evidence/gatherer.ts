import { baselineOf, isReusable, requestFor } from '../checks';
import { judge } from '../kinds';
import type { Check } from '../domain/checks';
import type { Evidence, EvidenceRequest } from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import { listedNames } from '../util/wording';
import { executeIn, executeInCopy, type Execution } from './execute';
import { measureChanges } from './leftovers';
import { observe } from './observe';
import type { RunContext } from './run-context';
import { withoutSecrets } from './secrets';

const ACTIVITY: Record<EvidenceRequest['purpose'], string> = {
  suite: 'Running the tests',
  extra: 'Running an extra check',
  baseline: 'Running the tests of the base',
  'old-source': 'Running the tests on the old source',
  'old-source-again': 'Running the proving tests on the old source again',
  control: 'Running the control',
  originals: 'Running the original tests on the new source',
  hunk: 'Running the proving tests without a hunk',
};

/** A test run may rewrite files once (a formatter, a build). One that always does is never current. */
const RUNS_TO_SETTLE = 3;
/** Bounds the work while someone keeps editing. */
const MAX_RUNS = 40;

/** Runs what the checks need, one test process at a time. It lives for one operation of a session. */
export class Gatherer {
  #lane: Promise<unknown> = Promise.resolve();
  readonly #closing = new AbortController();
  readonly #signal: AbortSignal;

  /** `ownsChanges`: files that a test run rewrites count as the run's. `fresh`: nothing from before is reused. */
  constructor(
    private readonly run: RunContext,
    signal: AbortSignal,
    private readonly mode: { ownsChanges: boolean; fresh?: boolean },
  ) {
    this.#signal = AbortSignal.any([signal, this.#closing.signal]);
    this.#drop(({ report }) => mode.fresh === true || !isReusable(report));
  }

  /** In the background: neither the model nor its edits wait for it. */
  startBaseline(): void {
    const { state } = this.run.log;
    if (!state.options.testCommand || baselineOf(state)) return;
    // A failure here comes again, and is reported, when a check needs the baseline.
    this.#inLane(() =>
      this.#obtain(requestFor(state, 'baseline', state.base), { signal: this.#signal }),
    ).catch(() => undefined);
  }

  /** Judges the files as they are on disk when this resolves. */
  gather(): Promise<Check[]> {
    this.#announce('Checking the files');
    return this.#inLane(async () => {
      // A baseline that timed out would only time out again, so it stands until the next operation.
      this.#drop(
        ({ request, report }) =>
          !isReusable(report) && !(request.purpose === 'baseline' && report.ending === 'timeout'),
      );
      for (let runs = 0; ; runs++) {
        await observe(this.run);
        this.#signal.throwIfAborted();
        const checks = judge(this.run.log.state);
        const needs = checks.find((check) => check.needs)?.needs;
        if (!needs || runs === MAX_RUNS) return checks;
        await this.#obtain(needs, this.#visibly());
      }
    });
  }

  /** Always executes. A filtered run is no evidence. */
  runSuite(filter?: string): Promise<TestReport> {
    this.#announce('Waiting for the tests of the base');
    return this.#inLane(async () => {
      await observe(this.run);
      this.#announce(ACTIVITY.suite);
      const { state } = this.run.log;
      const evidence = await this.#inWorkspace(
        requestFor(state, 'suite', state.snapshot),
        { ...this.#visibly(), filter },
        1,
      );
      if (filter === undefined) await this.#keep(evidence);
      return evidence.report;
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#lane;
    await this.run.workspace.dropScratch();
  }

  #inLane<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#lane.then(work);
    this.#lane = done.catch(() => undefined);
    return done;
  }

  async #obtain(request: EvidenceRequest, execution: Execution): Promise<void> {
    const cached = this.mode.fresh ? undefined : await this.run.store.cachedEvidence(request);
    if (cached) return this.run.log.record({ type: 'evidence', evidence: cached });
    this.#signal.throwIfAborted();
    if (execution.onOutput) this.#announce(ACTIVITY[request.purpose]);
    await this.run.log.flush();
    const inWorkspace = request.purpose === 'suite' || request.purpose === 'extra';
    await this.#keep(
      inWorkspace
        ? await this.#inWorkspace(request, execution, RUNS_TO_SETTLE)
        : { request, report: await executeInCopy(this.run, request, execution) },
    );
  }

  /** If files change while the command runs, its result belongs to no version of them. */
  async #inWorkspace(
    request: EvidenceRequest,
    execution: Execution,
    triesLeft: number,
  ): Promise<Evidence> {
    const { log, workspace } = this.run;
    const since = { snapshot: request.snapshot, time: Date.now() };
    const report = await executeIn(workspace.root, this.run, request, execution);
    const { snapshot, changes, byUser } = await measureChanges(this.run, since, 'tests');
    if (snapshot === request.snapshot) return { request, report };
    if (this.mode.ownsChanges && changes.length > 0)
      log.record({ type: 'changed', changes, snapshot });
    const next = { ...request, snapshot };
    if (triesLeft > 1 && isReusable(report))
      return this.#inWorkspace(next, execution, triesLeft - 1);
    const gap = `Files changed while it ran: ${listedNames([...changes, ...byUser].map(({ path }) => path))}.`;
    return {
      request: next,
      report: { ...report, ending: isReusable(report) ? 'cancelled' : report.ending, gap },
    };
  }

  async #keep(evidence: Evidence): Promise<void> {
    this.#signal.throwIfAborted();
    const { log, store, host } = this.run;
    log.record({ type: 'evidence', evidence });
    await (isReusable(evidence.report)
      ? store.cacheEvidence(withoutSecrets(evidence, host))
      : store.forgetEvidence(evidence.request));
  }

  #drop(unwanted: (evidence: Evidence) => boolean): void {
    const keys = [...this.run.log.state.evidence]
      .filter(([, evidence]) => unwanted(evidence))
      .map(([key]) => key);
    if (keys.length > 0) this.run.log.record({ type: 'evidence-dropped', keys });
  }

  #visibly(): Execution {
    return {
      signal: this.#signal,
      onOutput: (delta) => this.run.host.onProgress?.({ type: 'output', delta }),
    };
  }

  #announce(text: string): void {
    this.run.host.onProgress?.({ type: 'activity', text });
  }
}
