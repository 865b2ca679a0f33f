import * as vscode from 'vscode';
import type { ReviewFile } from '../../core/domain/session';
import { Queue } from '../../core/util/concurrency';
import { Coalesced, Owner } from '../lifetime';
import type { Log } from '../log';
import type { ShownRun, CurrentRun } from '../runs/current-run';
import { readText } from './disk';
import { FileReview } from './file-review';

/** The files of the run on show that await Keep or Undo, kept in step with the run and the disk. */
export class Review extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly reloading = this.own(
    new Coalesced(30, () => this.inTurn().catch((error: unknown) => this.log.error(error))),
  );
  private readonly queue = new Queue();
  private shown?: ShownRun;
  private current: FileReview[] = [];
  /** Since the last load: whether the run has written files, and which ones the user has saved. */
  private runWrote = false;
  private readonly saved = new Set<string>();

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly currentRun: CurrentRun,
    onDidTouchFiles: vscode.Event<void>,
    private readonly log: Log,
  ) {
    super();
    this.own(
      currentRun.onDidChange(() => currentRun.shown !== this.shown && this.reloading.request()),
    );
    this.own(onDidTouchFiles(this.reloading.request));
// A document can open, or be opened again, in an encoding of its own.
const followEncoding = ({ uri, isDirty }: vscode.TextDocument): void => {
if (!isDirty && this.fileAt(uri)) this.reloading.request();
};
this.own(vscode.workspace.onDidOpenTextDocument(followEncoding));
this.own(vscode.workspace.onDidChangeTextDocument(({ document }) => followEncoding(document)));
    this.own(
      vscode.workspace.onDidSaveTextDocument(
        ({ uri }) => this.fileAt(uri) && this.saved.add(uri.toString()),
      ),
    );
    this.own(
      currentRun.onDidRecord(({ type }) => {
        if (type !== 'changed' && type !== 'undone' && type !== 'redone') return;
        this.runWrote = true;
        this.reloading.request();
      }),
    );
  }

  /** Sorted by path. */
  get files(): readonly FileReview[] {
    return this.current;
  }

  fileAt(uri: vscode.Uri): FileReview | undefined {
    const wanted = uri.toString();
    return this.current.find((file) => file.uri.toString() === wanted);
  }

  /**
   * Runs `work` on freshly loaded files, with no other work in between, and loads what it leaves.
   */
  inTurn(work?: () => Promise<void>): Promise<void> {
    return this.queue.run(async () => {
      await this.load();
      if (!work) return;
      try {
        await work();
      } finally {
        await this.load();
      }
    });
  }

  private async load(): Promise<void> {
    const { shown } = this.currentRun;
    const known = new Map(
      shown === this.shown && !this.runWrote ? this.current.map((file) => [file.path, file]) : [],
    );
    const saved = new Set(this.saved);
    this.shown = shown;
    this.runWrote = false;
    this.saved.clear();

    const files: FileReview[] = [];
    // Changes that were only verified are the user's own work, and must not be one click from being
    // lost.
    for (const file of shown?.session.state.mode === 'fix'
      ? await shown.session.reviewFiles()
      : []) {
      const review = shown && (await this.loadFile(shown, file, known.get(file.path), saved));
      if (review) files.push(review);
    }
    files.sort((a, b) => a.path.localeCompare(b.path));
    if (
      files.length === this.current.length &&
      files.every((file, index) => file === this.current[index])
    ) {
      return;
    }
    this.current = files;
    this.changed.fire();
  }

  private async loadFile(
    { session, folder }: ShownRun,
    file: ReviewFile,
    known: FileReview | undefined,
    saved: Set<string>,
  ): Promise<FileReview | undefined> {
    const uri = folder.uriOf(file.path);
    const text = file.opaque ? null : await readText(uri, file.encoding);
// In another encoding, the same bytes would look like an edit of the user's.
if (known?.encoding !== file.encoding) return new FileReview(file, uri, text);
    if (known?.text === text && known.baseline === file.baseline) return known;
    const editedByUser =
      known?.kind === 'edited' &&
      text !== null &&
      text !== known.text &&
      this.isUsersChange(saved.has(uri.toString()));
    if (!editedByUser) return new FileReview(file, uri, text);

    const baseline = known.baselineFor(text);
    const done = baseline === text;
    if (done || baseline !== file.baseline) {
      await session.advanceReview(file.path, { baseline, done, encoding: file.encoding });
    }
    return done ? undefined : new FileReview({ ...file, baseline }, uri, text);
  }

  /**
   * In doubt a change stays marked: to hide one of the run's would be worse than to mark one of the
   * user's.
   */
  private isUsersChange(savedInEditor: boolean): boolean {
    if (this.runWrote) return false;
    if (!this.currentRun.isBusy) return true;
    const actions = [...(this.shown?.session.state.actions.values() ?? [])];
    return savedInEditor && !actions.some(({ status }) => status === 'pending');
  }
}
