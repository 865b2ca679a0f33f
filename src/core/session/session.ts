import { BusyError, messageOf, StoreError, UsageError } from '../domain/errors';
import type { Stop } from '../domain/events';
import type { Explanation } from '../domain/explanation';
import type { FilePatch } from '../domain/files';
import type { RunOptions } from '../domain/options';
import type { Host } from '../domain/ports';
import type {
  ReviewFile,
  RunResult,
  Session,
  TurnRecord,
  UndoResult,
  UserDecisions,
} from '../domain/session';
import type { RunState } from '../domain/state';
import { observe, removeUnneeded, type RunContext } from '../evidence';
import { acquireLock, type Lock } from '../journal';
import { recover, runLoop } from '../loop';
import { directExecutor, withholdFromChildren } from '../process';
import { brief } from './briefing';
import { explainWhileIdle, interruptExplaining } from './explaining';
import { markdownOf } from './markdown';
import { mergeOptions, refuseOversizeText } from './options';
import type { WorkspaceHandle } from './workspace-handle';
import { prune } from './prune';
import { resultOf } from './result';
import { advanceReview, patchesOfRun, reviewFiles } from '../review/review';
import type { RunLog } from './run-log';
import { turnRecord } from './turn-record';
import { applyUndo, redo, undo } from '../review/undo';
import { UnsavedFiles } from './unsaved-files';
import { applyStandingWord, verify } from './verify';

type Request<Operation extends 'run' | 'verify' | 'explain'> = Parameters<Session[Operation]>[0];

/** The operations on one run. Each takes the lock, settles what a crash left, does its work, and leaves the journal flushed. */
export class RunSession implements Session {
  readonly #run: RunContext;
  readonly #unsaved: UnsavedFiles;
  readonly #explanations = new Map<string, Explanation>();
  /** Odd while an operation is under way. A refresh that began before it must not land in it. */
  #phase = 0;
  #refreshing: Promise<void> = Promise.resolve();

  constructor(
    host: Host,
    { store, workspace }: WorkspaceHandle,
    private readonly log: RunLog,
    private lock?: Lock,
  ) {
    this.#unsaved = new UnsavedFiles(host.editor, workspace);
    this.#run = {
      host,
      store,
      workspace,
      log,
      executor: directExecutor,
      unsavedFiles: () => this.#unsaved.exactly(),
    };
    this.#trackIgnoredEdits();
  }

  get state(): RunState {
    return this.log.state;
  }

  get explanation(): Explanation | undefined {
    return this.#explanations.get(this.state.snapshot) ?? [...this.#explanations.values()].at(-1);
  }

  result(): RunResult {
    return resultOf(this.state);
  }

  async run({
    models,
    signal,
    message,
    fresh,
    options,
    decisions = {},
  }: Request<'run'>): Promise<RunResult> {
    if (this.state.mode === 'check')
      throw new UsageError(
        'That run only judged a change, so it has no task to go on with. Start a fix instead.',
      );
    refuseOversizeText('The message', message ?? '');
    const acceptTestChanges = decisions.acceptTestChanges?.length
      ? decisions.acceptTestChanges
      : options?.acceptTestChanges;
    return this.#judging({ ...options, acceptTestChanges }, decisions, async (earlier) => {
      await brief(this.#run, earlier);
      if (message) this.steer(message);
      if (decisions.waive?.length) this.log.record({ type: 'waived', findings: decisions.waive });
      const stop = await runLoop(this.#run, { models, signal, fresh });
      // A finish has just rehashed the files, and the verdict must be for what it saw.
      if (stop.reason !== 'finished') await observe(this.#run);
      return stop;
    });
  }

  steer(text: string): void {
    refuseOversizeText('The message', text);
    if (text.trim() !== '') this.log.record({ type: 'message', from: 'user', text });
  }

  verify({
    signal,
    fresh,
    onlyIfChanged,
    options,
    decisions = {},
  }: Request<'verify'>): Promise<RunResult> {
    return this.#judging(options, decisions, () => {
      const acceptTestChanges = [
        ...(decisions.acceptTestChanges ?? []),
        ...this.state.options.acceptTestChanges,
      ];
      return verify(this.#run, {
        signal,
        fresh,
        onlyIfChanged,
        decisions: { ...decisions, acceptTestChanges },
      });
    });
  }

  refresh(): Promise<void> {
    const refreshed = this.#refreshing.then(async () => {
      const phase = this.#phase;
      if (phase % 2 === 1) return this.refreshUnsaved();
      const log = {
        state: this.state,
        flush: () => Promise.resolve(),
        record: (event) => void (phase === this.#phase && this.log.preview(event)),
      } satisfies RunContext['log'];
      await observe({ ...this.#run, log });
      this.#run.host.onProgress?.({ type: 'refreshed' });
    });
    this.#refreshing = refreshed.catch(() => undefined);
    return refreshed;
  }

  refreshUnsaved(): void {
    const unsaved = this.#unsaved.atOnce(() => this.refreshUnsaved());
    if (unsaved.join('\0') === this.state.unsaved.join('\0')) return;
    this.log.preview({ type: 'observed', snapshot: this.state.snapshot, unsaved });
    this.#run.host.onProgress?.({ type: 'refreshed' });
  }

  undo(paths?: string[]): Promise<UndoResult> {
    return this.#locked(() => undo(this.#run, paths));
  }

  redo(): Promise<UndoResult> {
    return this.#locked(() => redo(this.#run));
  }

  reviewFiles(): Promise<ReviewFile[]> {
    return reviewFiles(this.#run);
  }

  async advanceReview(
    path: string,
    review: { baseline: string | null; done: boolean },
  ): Promise<void> {
    await advanceReview(this.#run, path, review);
    if (this.#phase % 2 === 0) await this.log.close();
  }

  async explain({ signal, budgetSeconds }: Request<'explain'>): Promise<Explanation> {
    await this.refresh();
    return explainWhileIdle(this.#run, { signal, budgetSeconds }, (explanation) => {
      this.#explanations.delete(explanation.snapshot);
      this.#explanations.set(explanation.snapshot, explanation);
      this.#run.host.onProgress?.({ type: 'refreshed' });
    });
  }

  async undoUnneeded({
    signal,
  }: {
    signal: AbortSignal;
  }): Promise<{ undone: number; kept: number; result: RunResult }> {
    const explanation = await this.explain({ signal });
    const counts = await this.#locked(async () => {
      try {
        const { changes, ...planned } = await removeUnneeded(this.#run, explanation, signal);
        if (changes.length > 0) await applyUndo(this.#run, changes, []);
        return planned;
      } catch (error) {
        if (signal.aborted) return { undone: 0, kept: 0 };
        throw error;
      } finally {
        await this.#run.workspace.dropScratch();
      }
    });
    return { ...counts, result: counts.undone > 0 ? await this.verify({ signal }) : this.result() };
  }

  patches(actionId?: string): Promise<FilePatch[]> {
    return patchesOfRun(this.#run, actionId);
  }

  async turn(number: number): Promise<TurnRecord> {
    await this.log.flush().catch(() => undefined);
    return turnRecord(this.#run, number);
  }

  markdown(): string {
    return markdownOf(this.state, this.result(), this.#explanations.get(this.state.snapshot));
  }

  /** An operation that ends in a stop. Where the journal fails, the stop says so, and is itself unrecorded. */
  async #judging(
    given: Partial<RunOptions> | undefined,
    decisions: UserDecisions,
    work: (earlier: RunOptions) => Promise<Stop>,
  ): Promise<RunResult> {
    try {
      await this.#locked(async () => {
        const earlier = this.state.options;
        const options = mergeOptions(earlier, given);
        if (JSON.stringify(options) !== JSON.stringify(earlier))
          this.log.record({ type: 'configured', options });
        this.log.record({ type: 'resumed' });
        await applyStandingWord(this.#run, decisions);
        const stop = await work(earlier);
        // What was accepted in advance has become waivers by now, and those lapse when their findings change.
        if (stop.reason === 'finished' && options.acceptTestChanges.length > 0)
          this.log.record({ type: 'configured', options: { ...options, acceptTestChanges: [] } });
        this.log.record({ type: 'stopped', stop });
        await this.log.flush();
        await prune(this.#run).catch(() => undefined);
      });
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      this.log.preview({
        type: 'stopped',
        stop: { reason: 'journal-error', detail: messageOf(error) },
      });
      this.#run.host.onProgress?.({ type: 'refreshed' });
    }
    return this.result();
  }

  async #locked<Value>(work: () => Promise<Value>): Promise<Value> {
    const { store, workspace, host } = this.#run;
    if (this.#phase % 2 === 1) throw new BusyError('This run is busy. Wait for it, or stop it.');
    this.#phase++;
    try {
      this.lock ??= await acquireLock(store.lockPath);
      withholdFromChildren(host.secrets?.() ?? []);
      await interruptExplaining(workspace.root);
      await this.log.catchUp();
      this.#trackIgnoredEdits();
      await recover(this.#run);
      const value = await work();
      await this.log.flush();
      return value;
    } finally {
      await this.log.close();
      await this.lock?.release();
      this.lock = undefined;
      this.#phase++;
    }
  }

  #trackIgnoredEdits(): void {
    for (const path of this.state.ignoredBefore.keys()) this.#run.workspace.track(path);
  }
}
