import { baselineOf, isReusable, requestFor } from '../checks';
import type { Check } from '../domain/checks';
import {
  type Evidence,
  type EvidenceRequest,
  type Purpose,
  runsInWorkspace,
} from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import { judge } from '../kinds';
import { Queue } from '../util/concurrency';
import { listedNames } from '../util/wording';
import { executeInCopy, executeInWorkspace, type Execution } from './execute';
import { measureChanges } from './measure-changes';
import { observe } from './observe';
import type { RunContext } from './run-context';
import { withoutSecrets } from './secrets';

const ACTIVITY: Record<Purpose, string> = {
  suite: 'Running the tests',
  extra: 'Running an extra check',
  baseline: 'Running the tests of the base',
  'old-source': 'Running the tests on the old source',
  'old-source-again': 'Running the proving tests on the old source again',
  control: 'Running the control',
  originals: 'Running the original tests on the new source',
  hunk: 'Running the proving tests without a hunk',
};

/** A formatter or a build may rewrite files once. A run that always does is never current. */
const TRIES_TO_SETTLE = 3;
/** Bounds the work while someone keeps editing. */
const MAX_RUNS = 40;

interface GathererOptions {
  /** Files that a test run rewrites count as changed by the run. */
  ownsChanges: boolean;
  /** No earlier evidence is reused. */
  fresh?: boolean;
}

/** Runs what the checks need, one test process at a time, for one operation of a session. */
export class Gatherer {
  readonly #queue = new Queue();
  readonly #closing = new AbortController();
  readonly #signal: AbortSignal;

  constructor(
    private readonly run: RunContext,
    signal: AbortSignal,
    private readonly options: GathererOptions,
  ) {
    this.#signal = AbortSignal.any([signal, this.#closing.signal]);
    this.#dropEvidence(({ report }) => options.fresh === true || !isReusable(report));
  }

  /** In the background: neither the model nor its edits wait for it. */
  startBaseline(): void {
    const { state } = this.run.log;
    if (!state.options.testCommand || baselineOf(state)) return;
    const obtained = this.#queue.run(() =>
      this.#obtain(requestFor(state, 'baseline', state.base), { signal: this.#signal }),
    );
    // A failure here comes again, and is reported, when a check needs the baseline.
    obtained.catch(() => undefined);
  }

  /** Judges the files as they are on disk when this resolves. */
  gather(): Promise<Check[]> {
    this.#announce('Checking the files');
    return this.#queue.run(async () => {
      this.#dropEvidence(isWorthRepeating);
      for (let runs = 0; ; runs++) {
        await observe(this.run);
        this.#signal.throwIfAborted();
        const checks = judge(this.run.log.state);
        const request = checks.find(({ needs }) => needs)?.needs;
        if (!request || runs === MAX_RUNS) return checks;
        await this.#obtain(request, this.#inForeground());
      }
    });
  }

  /** Runs the suite even if its result is known. A filtered run is not kept as evidence. */
  runSuite(filter?: string): Promise<TestReport> {
    this.#announce('Waiting for the tests of the base');
    return this.#queue.run(async () => {
      await observe(this.run);
      this.#announce(ACTIVITY.suite);
      const { state } = this.run.log;
      const request = requestFor(state, 'suite', state.snapshot);
      const evidence = await this.#runInWorkspace(request, { ...this.#inForeground(), filter }, 1);
      if (filter === undefined) await this.#keep(evidence);
      return evidence.report;
    });
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#queue.run(() => this.run.workspace.dropScratch());
  }

  /** Puts this evidence into the state: from the cache, or by making the run. */
  async #obtain(request: EvidenceRequest, execution: Execution): Promise<void> {
    const { log, store } = this.run;
    const cached = this.options.fresh ? undefined : await store.cachedEvidence(request);
    if (cached) {
      log.record({ type: 'evidence', evidence: cached });
      return;
    }

    this.#signal.throwIfAborted();
    const isInForeground = execution.onOutput !== undefined;
    if (isInForeground) this.#announce(ACTIVITY[request.purpose]);
    await log.flush();
    const evidence = runsInWorkspace(request.purpose)
      ? await this.#runInWorkspace(request, execution, TRIES_TO_SETTLE)
      : { request, report: await executeInCopy(this.run, request, execution) };
    await this.#keep(evidence);
  }

  /** If files change while the command runs, its result belongs to no version of them. */
  async #runInWorkspace(
    request: EvidenceRequest,
    execution: Execution,
    tries: number,
  ): Promise<Evidence> {
    const since = { snapshot: request.snapshot, time: Date.now() };
    const report = await executeInWorkspace(this.run, request, execution);
    const { snapshot, changes, byUser } = await measureChanges(this.run, since, 'tests');
    if (snapshot === request.snapshot) return { request, report };

    if (this.options.ownsChanges && changes.length > 0) {
      this.run.log.record({ type: 'changed', changes, snapshot });
    }
    const onNewFiles = { ...request, snapshot };
    if (tries > 1 && isReusable(report)) {
      return this.#runInWorkspace(onNewFiles, execution, tries - 1);
    }
    const paths = [...changes, ...byUser].map(({ path }) => path);
    const gap = `Files changed while it ran: ${listedNames(paths)}.`;
    const ending = isReusable(report) ? 'cancelled' : report.ending;
    return { request: onNewFiles, report: { ...report, ending, gap } };
  }

  async #keep(evidence: Evidence): Promise<void> {
    this.#signal.throwIfAborted();
    const { log, store, host } = this.run;
    log.record({ type: 'evidence', evidence });
    if (isReusable(evidence.report)) await store.cacheEvidence(withoutSecrets(evidence, host));
    else await store.forgetEvidence(evidence.request);
  }

  #dropEvidence(isUnwanted: (evidence: Evidence) => boolean): void {
    const { log } = this.run;
    const unwanted = [...log.state.evidence].filter(([, evidence]) => isUnwanted(evidence));
    if (unwanted.length === 0) return;
    log.record({ type: 'evidence-dropped', keys: unwanted.map(([key]) => key) });
  }

  #inForeground(): Execution {
    return {
      signal: this.#signal,
      onOutput: (delta) => this.run.host.onProgress?.({ type: 'output', delta }),
    };
  }

  #announce(text: string): void {
    this.run.host.onProgress?.({ type: 'activity', text });
  }
}

function isWorthRepeating({ request, report }: Evidence): boolean {
  // The base has not changed, so it would only time out again.
  if (request.purpose === 'baseline' && report.ending === 'timeout') return false;
  return !isReusable(report);
}
