import type { Attachment, NewAttachment } from '../domain/attachments';
import { StoreError, UsageError } from '../domain/errors';
import type { Explanation } from '../domain/explanation';
import type { FilePatch } from '../domain/files';
import type { AddedTests } from '../domain/opinion';
import type { Host } from '../domain/ports';
import type { RunResult } from '../domain/result';
import type {
  ExplainRequest,
  RunRequest,
  Session,
  TurnRecord,
  UnneededHunks,
  VerifyRequest,
} from '../domain/session';
import type {
  FileUnderReview,
  GoBackResult,
  KeepRequest,
  ReviewHunk,
  UndoRequest,
  UndoResult,
  UndoUnneededRequest,
  WholePatch,
} from '../domain/review';
import type { RunState } from '../domain/state';
import type { Strength } from '../domain/strength';
import type { RunContext } from '../evidence';
import type { Lock } from '../journal';
import { directExecutor } from '../process';
import {
  hunksInBuffer,
  listFiles,
  opinionPatches,
  patchesOfRun,
  previewGoBack,
  previewUndo,
  wholePatch,
} from '../review';
import { changedFiles, isPlanning } from '../state';
import { namedEncoding } from '../tools';
import { refuseFaultyAttachments, storeAttachments } from './attachments';
import { attemptWithModel, attemptWithoutModel, sendMessage } from './attempt';
import { explainWhileIdle, findUnneededHunks, refuseUnsaved } from './explaining';
import { markdownOf } from './markdown';
import { Measuring } from './measuring';
import { Onlooker } from './onlooker';
import { Operations } from './operations';
import { refuseOversizeText } from './options';
import { Refresher } from './refresher';
import { resultOf } from './result';
import { Reviewing } from './reviewing';
import type { RunLog } from './run-log';
import { withdrawWaiver } from './standing-decisions';
import { StoredLabels } from './stored-labels';
import { turnRecord } from './turn-record';
import { UnsavedFiles } from './unsaved-files';
import type { WorkspaceHandle } from './workspace-handle';

/** What hosts hold of one run. It hands each request to the module that does the work. */
export class RunSession implements Session {
  readonly #run: RunContext;
  readonly #operations: Operations;
  readonly #refresher: Refresher;
  readonly #reviewing: Reviewing;
  readonly #measuring: Measuring;
  readonly #onlooker: Onlooker;
  readonly #labels: StoredLabels;
  /** Every view of a host asks for the result after each event. */
  #judged: { revision: number; result: RunResult } | undefined;

  constructor(
    host: Host,
    { store, workspace }: WorkspaceHandle,
    private readonly log: RunLog,
    lock?: Lock,
  ) {
    const unsaved = new UnsavedFiles(host.editor, workspace);
    this.#run = {
      host,
      store,
      workspace,
      log,
      executor: directExecutor,
      unsavedFiles: () => unsaved.exactly(),
    };
    this.#operations = new Operations(this.#run, log, lock);
    this.#refresher = new Refresher(this.#run, log, this.#operations, unsaved);
    this.#reviewing = new Reviewing(this.#run, this.#operations, this.#refresher);
    this.#measuring = new Measuring(this.#run, this.#operations);
    this.#onlooker = new Onlooker(this.#run, log, this.#operations);
    this.#labels = new StoredLabels(this.#run);
  }

  get state(): RunState {
    return this.log.state;
  }

  get explanation(): Explanation | undefined {
    return this.#labels.currentOrLatest;
  }

  get isLiveElsewhere(): boolean {
    return this.#onlooker.isLiveElsewhere;
  }

  result(): RunResult {
    const { revision } = this.log;
    if (this.#judged?.revision !== revision) {
      this.#judged = { revision, result: resultOf(this.state) };
    }
    return { ...this.#judged.result, strength: this.#measuring.strength };
  }

  async run(request: RunRequest): Promise<RunResult> {
    if (this.state.mode === 'check') {
      throw new UsageError(
        'That run only judged a change, so it has no task to go on with. Start a fix instead.',
      );
    }
    refuseOversizeText('The message', request.message ?? '');
    return this.#resultAfter(() => attemptWithModel(this.#run, request));
  }

  steer(text: string, attachments?: Attachment[]): void {
    sendMessage(this.#run, text, attachments);
  }

  async attach(attachments: NewAttachment[]): Promise<Attachment[]> {
    refuseFaultyAttachments(attachments);
    return storeAttachments(this.#run, this.state.id, attachments);
  }

  image(hash: string): Promise<string | undefined> {
    return this.#run.store.image(this.state.id, hash);
  }

  async verify(request: VerifyRequest): Promise<RunResult> {
    if (this.state.mode === 'ask') {
      throw new UsageError('That run was a question, so it has no change to verify.');
    }
    if (isPlanning(this.state)) {
      throw new UsageError('That run has no accepted plan yet, so it has no change to verify.');
    }
    return this.#resultAfter(() => attemptWithoutModel(this.#run, request));
  }

  withdrawWaiver(id: string): Promise<void> {
    return this.#operations.perform(() => withdrawWaiver(this.#run, id));
  }

  async refresh(): Promise<void> {
    await Promise.all([this.#onlooker.look(), this.#labels.load()]);
    await this.#refresher.refresh();
  }

  refreshUnsaved(): void {
    this.#refresher.refreshUnsaved();
  }

  async isCommitted(): Promise<boolean> {
    const paths = changedFiles(this.state);
    return paths.length > 0 && this.#run.workspace.isCommitted(paths);
  }

  review(): Promise<FileUnderReview[]> {
    return listFiles(this.#run, (path) => namedEncoding(this.#run, path));
  }

  hunksIn(path: string, text: string): Promise<ReviewHunk[]> {
    return hunksInBuffer(this.#run, path, text, namedEncoding(this.#run, path));
  }

  keep(request: KeepRequest = {}): Promise<number> {
    return this.#reviewing.keep(request);
  }

  async previewUndo(request: UndoRequest = {}): Promise<UndoResult> {
    await this.#reviewing.settled();
    return previewUndo(this.#run, request);
  }

  undo(request: UndoRequest = {}): Promise<UndoResult> {
    return this.#reviewing.undo(request);
  }

  async previewGoBack(turn: number): Promise<GoBackResult> {
    await this.#reviewing.settled();
    return previewGoBack(this.#run, turn);
  }

  goBack(turn: number): Promise<GoBackResult> {
    return this.#reviewing.goBack(turn);
  }

  redo(): Promise<UndoResult> {
    return this.#reviewing.redo();
  }

  async explain(request: ExplainRequest): Promise<Explanation> {
    await this.refresh();
    const labels = await explainWhileIdle(this.#run, request, {
      isNoting: () => this.#operations.isNoting,
      onUpdate: (explanation) => {
        this.#labels.add(explanation);
        this.#run.host.onProgress?.({ type: 'refreshed' });
      },
    });
    await this.#labels.save(labels);
    return labels;
  }

  async measureStrength(request: ExplainRequest): Promise<Strength | undefined> {
    await this.refresh();
    return this.#measuring.measure(request);
  }

  async undoUnneeded(request: UndoUnneededRequest): Promise<UnneededHunks & { result: RunResult }> {
    const { signal, confirm } = request;
    await refuseUnsaved(this.#run);
    const explanation = await this.explain({ signal });
    await this.#reviewing.settled();
    const { files, needed } = await this.#operations.perform(async () =>
      findUnneededHunks(this.#run, explanation, await this.review(), signal),
    );
    const preview = await this.previewUndo({ files });
    const isWanted = preview.taken.length > 0 && (!confirm || (await confirm(preview)));
    if (!isWanted) return { undone: 0, kept: needed, result: this.result() };

    const { taken } = await this.undo({ files });
    return { undone: taken.length, kept: needed, result: await this.verify({ signal }) };
  }

  opinionTests(): Promise<FilePatch[]> {
    return opinionPatches(this.#run);
  }

  addOpinionTests(): Promise<AddedTests> {
    return this.#reviewing.addOpinionTests();
  }

  patches(actionId?: string): Promise<FilePatch[]> {
    return patchesOfRun(this.#run, actionId);
  }

  wholePatch(): Promise<WholePatch> {
    return wholePatch(this.#run);
  }

  async turn(number: number): Promise<TurnRecord> {
    // Where the journal has failed, the turns that reached it can still be shown.
    await this.log.flush().catch(() => undefined);
    return turnRecord(this.#run, number);
  }

  markdown(): string {
    return markdownOf(this.state, this.result(), this.#labels.current);
  }

  /** Where the journal fails, the result says so, with a stop that is itself not recorded. */
  async #resultAfter(attempt: () => Promise<void>): Promise<RunResult> {
    try {
      await this.#operations.perform(attempt);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      this.log.preview({
        type: 'stopped',
        stop: { reason: 'journal-error', detail: error.message },
      });
      this.#run.host.onProgress?.({ type: 'refreshed' });
    }
    return this.result();
  }
}
