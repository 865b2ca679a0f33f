import {
  affectedOf,
  baselineBeforeSuite,
  baselineOf,
  describeMissingInputs,
  failuresOf,
  isCacheable,
  isReusable,
  requestFor,
} from '../checks';
import type { Check } from '../domain/checks';
import {
  type Evidence,
  evidenceKey,
  type EvidenceRequest,
  type Purpose,
  rewritesSource,
  runsInWorkspace,
} from '../domain/evidence';
import type { TestReport } from '../domain/tests';
import { judge } from '../kinds';
import { readText } from '../project';
import { canBeInterrupted } from '../runners';
import { isPlanning } from '../state';
import { Queue } from '../util/concurrency';
import { listedNames } from '../util/wording';
import { lendAsBaseline } from './borrowed-baseline';
import { environmentOf } from './environment';
import { executeInCopy, executeInWorkspace, type Execution } from './execute';
import { measureChanges, type ProcessChanges, startMeasuring } from './measure-changes';
import { observe } from './observe';
import { executeRewritten } from './rewriting/execute';
import type { RunContext } from './run-context';
import { liftSandboxIfNeeded } from './sandbox/fallback';
import { withoutSecrets } from './secrets';
import { unreachedFiles, withoutGoHelpers } from './unreached-files';

const ACTIVITY: Record<Purpose, string> = {
  suite: 'Running the tests',
  extra: 'Running an extra check',
  'extra-base': 'Running an extra check at the base',
  'extra-base-again': 'Running an extra check at the base again',
  'extra-control': 'Running the control of an extra check',
  baseline: 'Running the tests of the base',
  'old-source': 'Running the tests on the old source',
  'old-source-again': 'Running the proving tests on the old source again',
  control: 'Running the control',
  originals: 'Running the original tests on the new source',
  'extra-originals': 'Running an extra check as first written',
  hunk: 'Running the proving tests without a hunk',
  fault: 'Planting faults',
  opinion: 'Running the independent tests',
  'opinion-again': 'Running the independent tests again',
  lines: 'Measuring which lines the tests run',
  emptied: 'Running the new tests with the new functions emptied',
  'old-data': 'Running the proving tests with the old data',
};

/** A formatter or a build may rewrite files once. A run that always does is never current. */
const TRIES_TO_SETTLE = 3;
/** Bounds the work while someone keeps editing. */
const MAX_RUNS = 40;
/** How long a filtered run waits for a baseline that may be about to end. */
const BASELINE_GRACE_MS = 3000;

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
  /** Stops the baseline that runs in the background. */
  #background = new AbortController();
  /** The runs that this verdict has made in the workspace, whatever was installed. */
  readonly #madeInWorkspace = new Set<string>();

  constructor(
    private readonly run: RunContext,
    signal: AbortSignal,
    private readonly options: GathererOptions,
  ) {
    this.#signal = AbortSignal.any([signal, this.#closing.signal]);
    this.#dropEvidence(({ report }) => options.fresh === true || !isCacheable(report));
  }

  /** In the background: neither the model nor its edits wait for it. */
  startBaseline(): void {
    const { state } = this.run.log;
    if (state.mode === 'ask' || isPlanning(state)) return;
    if (!state.options.testCommand || baselineOf(state)) return;
    // Which packages it covers is not known before the change is.
    if (state.options.affected) return;
    this.#background = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#background.signal]);
    const obtained = this.#queue.run(async () => {
      if (baselineOf(state)) return;
      await this.#obtain(requestFor(state, 'baseline', state.base), { signal });
      const sandboxBefore = state.sandbox;
      await liftSandboxIfNeeded(this.run, { signal, fresh: this.options.fresh });
      if (state.sandbox === sandboxBefore) this.#tellWhatCopyLacks();
      else this.startBaseline();
    });
    // A failure here comes again, and is reported, when a check needs the baseline.
    obtained.catch(() => undefined);
  }

  /** Judges the files as they are on disk when this resolves. */
  gather(): Promise<Check[]> {
    this.#announce('Checking the files');
    return this.#queue.run(async () => {
      this.#dropEvidence(isWorthRepeating);
      this.#madeInWorkspace.clear();
      for (let runs = 0; ; runs++) {
        await observe(this.run);
        this.#signal.throwIfAborted();
        await liftSandboxIfNeeded(this.run, { signal: this.#signal, fresh: this.options.fresh });
        const checks = judge(this.run.log.state);
        const request = checks.find(({ needs }) => needs)?.needs;
        if (!request || runs === MAX_RUNS) return checks;
        await this.#obtain(request, this.#inForeground());
      }
    });
  }

  /** Runs the suite even if its result is known. A filtered run is not kept as evidence. */
  async runSuite(filter?: string): Promise<TestReport> {
    this.#announce('Waiting for the tests of the base');
    const { log, workspace } = this.run;
    const command = log.state.options.testCommand ?? '';
    if (filter === undefined || !(await canBeInterrupted(workspace.root, command))) {
      return this.#queue.run(() => this.#runSuite(filter));
    }

    // Two runs at once could clash over a port or a database, so the baseline starts over later.
    const baseline = this.#background;
    const timer = setTimeout(() => baseline.abort(), BASELINE_GRACE_MS);
    try {
      return await this.#queue.run(() => {
        clearTimeout(timer);
        return this.#runSuite(filter);
      });
    } finally {
      if (baseline.signal.aborted) this.startBaseline();
    }
  }

  /** One run in a copy, in its turn and out of sight. The request is made when that turn comes. */
  obtainAside(makeRequest: () => EvidenceRequest): Promise<Evidence> {
    return this.#queue.run(async () => {
      const request = makeRequest();
      await this.#obtain(request, { signal: this.#signal });
      const evidence = this.run.log.state.evidence.get(evidenceKey(request));
      if (!evidence) throw new Error('The test run left no result.');
      return evidence;
    });
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#queue.run(async () => {
      await lendAsBaseline(this.run);
      await this.run.workspace.dropScratch();
    });
  }

  async #runSuite(filter: string | undefined): Promise<TestReport> {
    await observe(this.run);
    const { state } = this.run.log;
    const baseline = state.options.affected && baselineBeforeSuite(state);
    if (baseline) await this.#obtain(baseline, this.#inForeground());
    this.#announce(ACTIVITY.suite);
    const request = requestFor(state, 'suite', state.snapshot);
    const evidence = await this.#runInWorkspace(request, { ...this.#inForeground(), filter }, 1);
    if (filter !== undefined) return evidence.report;

    await this.#keep(await this.#withUnreachedFiles(evidence));
    // The model is told which failures are old, and the baseline may not have begun yet.
    if (failuresOf(evidence.report).length > 0 && !baselineOf(state)) {
      await this.#obtain(requestFor(state, 'baseline', state.base), this.#inForeground());
    }
    return evidence.report;
  }

  /** The user can mend this while the model works. */
  #tellWhatCopyLacks(): void {
    const { log } = this.run;
    const baseline = baselineOf(log.state);
    const missing = baseline && describeMissingInputs(baseline.report);
    if (missing) log.record({ type: 'notice', text: `Set-up fault: ${missing}` });
  }

  /** Puts this evidence into the state: from the cache, or by making the run. */
  async #obtain(request: EvidenceRequest, execution: Execution): Promise<void> {
    const { log, store } = this.run;
    const cached = this.options.fresh ? undefined : await store.cachedEvidence(request);
    // A check that asks for what it has already needs more than a borrowed run.
    const isEnough = !cached?.isBorrowed || !log.state.evidence.has(evidenceKey(request));
    if (cached && isEnough) {
      log.record({ type: 'evidence', evidence: cached });
      return;
    }

    execution.signal.throwIfAborted();
    const isInForeground = execution.onOutput !== undefined;
    if (isInForeground) this.#announce(ACTIVITY[request.purpose]);
    await log.flush();
    const evidence = runsInWorkspace(request.purpose)
      ? await this.#runUntilSettled(request, execution)
      : { request, report: await this.#runInCopy(request, execution) };
    execution.signal.throwIfAborted();
    await this.#keep(await this.#withUnreachedFiles(evidence));
  }

  #runInCopy(request: EvidenceRequest, execution: Execution): Promise<TestReport> {
    const { run } = this;
    return rewritesSource(request.purpose)
      ? executeRewritten({ run, request, execution })
      : executeInCopy(run, request, execution);
  }

  async #withUnreachedFiles(evidence: Evidence): Promise<Evidence> {
    const { request, report } = evidence;
    if (request.purpose !== 'suite' || affectedOf(this.run.log.state)?.packages) return evidence;
    const { workspace } = this.run;
    const named = unreachedFiles(report, await workspace.listFiles());
    const files = await withoutGoHelpers(named, (path) => readText(workspace.root, path));
    if (files.length === 0) return evidence;
    return { request, report: { ...report, unreachedFiles: files } };
  }

  /**
   * A run that changed the installed files is stale, and is made again. If they change once more, a
   * package keeps its state among them, and the result stands for what the run left.
   */
  async #runUntilSettled(request: EvidenceRequest, execution: Execution): Promise<Evidence> {
    const evidence = await this.#runInWorkspace(request, execution, TRIES_TO_SETTLE);
    const run = evidenceKey({ ...evidence.request, environment: '' });
    const isRepeated = this.#madeInWorkspace.has(run);
    this.#madeInWorkspace.add(run);
    if (!isRepeated || request.needsBuild) return evidence;
    const { log, workspace } = this.run;
    const { key } = await environmentOf(workspace, log.state.options.carry);
    return { ...evidence, request: { ...evidence.request, environment: key } };
  }

  /** Where the changes are not the run's, undo still brings back old logs and deleted files. */
  #recordChanges(measured: ProcessChanges): void {
    const { log } = this.run;
    const { changes, leftovers = [] } = measured;
    if (this.options.ownsChanges) {
      if (changes.length + leftovers.length > 0) log.record({ type: 'changed', ...measured });
      return;
    }
    const lost = [...changes.filter(({ after }) => !after), ...leftovers];
    if (log.state.mode === 'fix' && lost.length > 0) {
      log.record({ type: 'changed', ...measured, changes: [], leftovers: lost });
    }
  }

  /** If files change while the command runs, its result belongs to no version of them. */
  async #runInWorkspace(
    request: EvidenceRequest,
    execution: Execution,
    tries: number,
  ): Promise<Evidence> {
    const since = await startMeasuring(this.run, request.snapshot, 'tests');
    const report = await executeInWorkspace(this.run, request, execution);
    const { byUser, ...measured } = await measureChanges(this.run, since, 'tests');
    const { snapshot, changes } = measured;
    this.#recordChanges(measured);
    if (snapshot === request.snapshot) return { request, report };

    const onNewFiles = { ...request, snapshot };
    if (tries > 1 && isReusable(report)) {
      return this.#runInWorkspace(onNewFiles, execution, tries - 1);
    }
    const paths = [...new Set([...changes, ...byUser].map(({ path }) => path))];
    const gap = `Files changed while it ran: ${listedNames(paths)}.`;
    const ending = isReusable(report) ? 'cancelled' : report.ending;
    return { request: onNewFiles, report: { ...report, ending, gap } };
  }

  async #keep(evidence: Evidence): Promise<void> {
    this.#signal.throwIfAborted();
    const { log, store, host } = this.run;
    log.record({ type: 'evidence', evidence });
    // What a copy lacks depends on the change, which the key of a baseline does not hold.
    const lackedInputs = describeMissingInputs(evidence.report) !== undefined;
    if (isCacheable(evidence.report) && !lackedInputs) {
      await store.cacheEvidence(withoutSecrets(evidence, host));
    } else await store.forgetEvidence(evidence.request);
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
  return !isCacheable(report);
}
