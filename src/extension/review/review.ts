import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { RunEvent } from '../../core/domain/events';
import type { FileUnderReview } from '../../core/domain/review';
import { Queue } from '../../core/util/concurrency';
import { Coalesced, Owner } from '../lifetime';
import type { Log } from '../log';
import type { CurrentRun, ShownRun } from '../runs/current-run';
import { type MarkedFile, markedFile } from './marked-file';

const REVIEW_EVENTS: RunEvent['type'][] = ['changed', 'kept', 'restore-ended', 'stopped'];

const withoutUris = (files: MarkedFile[]): object[] =>
  files.map((file) => ({ ...file, uri: file.uri.toString() }));

/** The core's review of the run on show, kept in step with the run, the disk and the buffers. */
export class Review extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly updating = this.own(
    new Coalesced(30, () => this.update().catch((error: unknown) => this.log.error(error))),
  );
  private readonly queue = new Queue();
  private shown?: ShownRun;
  private savedFiles: FileUnderReview[] = [];
  private markedFiles: MarkedFile[] = [];
  private readonly outdated = new Set<'disk' | 'buffers'>();

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly currentRun: CurrentRun,
    onDidTouchFiles: vscode.Event<void>,
    private readonly log: Log,
  ) {
    super();
    const { workspace } = vscode;
    this.own(onDidTouchFiles(() => this.outdate('disk')));
    this.own(
      currentRun.onDidChange(() => {
        if (currentRun.shown !== this.shown) this.outdate('disk');
      }),
    );
    this.own(
      currentRun.onDidRecord(({ type }) => {
        if (REVIEW_EVENTS.includes(type)) this.outdate('disk');
      }),
    );
    this.own(workspace.onDidOpenTextDocument((document) => this.follow(document)));
    this.own(workspace.onDidCloseTextDocument((document) => this.follow(document)));
    this.own(workspace.onDidChangeTextDocument(({ document }) => this.follow(document)));
  }

  /** Those with changes that await Keep or Undo, sorted by path. */
  get files(): readonly MarkedFile[] {
    return this.markedFiles;
  }

  /** All that hold changes of the run on disk, kept ones too. */
  get saved(): readonly FileUnderReview[] {
    return this.savedFiles;
  }

  fileAt(uri: vscode.Uri): MarkedFile | undefined {
    const wanted = uri.toString();
    return this.markedFiles.find((file) => file.uri.toString() === wanted);
  }

  /** Resolves once `files` reflects all that has happened so far. */
  update(): Promise<void> {
    return this.queue.run(() => this.load());
  }

  /** As `update`, after a change to the files or the decisions that no event has told of yet. */
  reload(): Promise<void> {
    this.outdated.add('disk');
    return this.update();
  }

  private outdate(part: 'disk' | 'buffers'): void {
    this.outdated.add(part);
    this.updating.request();
  }

  private follow({ uri, isDirty }: vscode.TextDocument): void {
    const { shown } = this.currentRun;
    const path = shown?.folder.pathOf(uri);
    if (path === undefined || !shown?.session.state.histories.has(path)) return;
    // A saved document changes with the disk, or with the encoding in which it is open.
    this.outdate(isDirty ? 'buffers' : 'disk');
  }

  private async load(): Promise<void> {
    const { shown } = this.currentRun;
    const readsDisk = this.outdated.has('disk') || shown !== this.shown;
    if (!readsDisk && !this.outdated.has('buffers')) return;
    this.outdated.clear();
    this.shown = shown;

    const saved = readsDisk ? ((await shown?.session.review()) ?? []) : this.savedFiles;
    const marked = shown ? await markedFilesOf(shown, saved) : [];
    const isSame =
      isDeepStrictEqual(saved, this.savedFiles) &&
      isDeepStrictEqual(withoutUris(marked), withoutUris(this.markedFiles));
    this.savedFiles = saved;
    this.markedFiles = marked;
    if (!isSame) this.changed.fire();
  }
}

async function markedFilesOf(shown: ShownRun, saved: FileUnderReview[]): Promise<MarkedFile[]> {
  const savedByPath = new Map(saved.map((file) => [file.path, file]));
  const paths = [...shown.session.state.histories.keys()].sort((a, b) => a.localeCompare(b));
  const files = await Promise.all(
    paths.map((path) => markedFile(shown, path, savedByPath.get(path))),
  );
  return files.filter((file) => file !== undefined);
}
