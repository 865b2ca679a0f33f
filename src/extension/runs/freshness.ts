import * as vscode from 'vscode';
import type { Folder } from '../folders';
import { Coalesced, Owner } from '../lifetime';
import type { Log } from '../log';
import { unsavedFiles } from './buffers';
import type { CurrentRun } from './current-run';

const SETTLE_MS = 150;

/** Keeps the verdict true: it turns stale on any edit, and returns with the same bytes. */
export class Freshness extends Owner {
  private readonly touched = this.own(new vscode.EventEmitter<void>());
  private readonly rehash = this.own(new Coalesced(SETTLE_MS, () => this.refresh()));
  private watched?: { folder: Folder; watcher: vscode.Disposable };
  /** Files changed while an operation ran. */
  private overdue = false;

  /** Something on disk may have changed. */
  readonly onDidTouchFiles = this.touched.event;

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly log: Log,
  ) {
    super();
    this.own({
      dispose: () => {
        this.watched?.watcher.dispose();
      },
    });
    this.own(currentRun.onDidChange(() => this.followRun()));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.followBuffer(document.uri)),
    );
    this.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => this.followBuffer(uri)));
    this.own(
      vscode.workspace.onDidChangeNotebookDocument(({ notebook }) =>
        this.followBuffer(notebook.uri),
      ),
    );
    this.own(vscode.workspace.onDidCloseNotebookDocument(({ uri }) => this.followBuffer(uri)));
    this.own(vscode.workspace.onDidSaveTextDocument(({ uri }) => this.followDisk(uri)));
    // The watcher leaves out excluded folders, and can miss events.
    this.own(
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused) this.filesTouched();
      }),
    );
  }

  private followRun(): void {
    if (this.overdue && !this.currentRun.isBusy) {
      this.overdue = false;
      this.rehash.request();
    }
    const folder = this.currentRun.shown?.folder;
    if (folder === this.watched?.folder) return;
    this.watched?.watcher.dispose();
    this.watched = folder && { folder, watcher: this.watch(folder) };
  }

  private watch(folder: Folder): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(folder.uri, '**'),
    );
    const listeners = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) =>
      event((uri) => this.followDisk(uri)),
    );
    return vscode.Disposable.from(watcher, ...listeners);
  }

  private followBuffer(uri: vscode.Uri): void {
    const { shown } = this.currentRun;
    if (shown?.folder.pathOf(uri) === undefined) return;
    const known = shown.session.state.unsaved;
    const unsaved = unsavedFiles(shown.folder);
    // A buffer also turns clean by being saved, so the verdict must wait for a rehash.
    if (known.some((path) => !unsaved.includes(path))) this.rehash.request();
    else if (unsaved.length > known.length) shown.session.refreshUnsaved();
  }

  private followDisk(uri: vscode.Uri): void {
    const path = this.currentRun.shown?.folder.pathOf(uri);
    if (path !== undefined && !path.split('/').includes('.git')) this.filesTouched();
  }

  private filesTouched(): void {
    this.rehash.request();
    this.touched.fire();
  }

  private async refresh(): Promise<void> {
    // An operation rehashes for itself, and a rehash during a test run would see its leftovers.
    if (this.currentRun.isBusy) {
      this.overdue = true;
      return;
    }
    await this.currentRun.shown?.session.refresh().catch((error: unknown) => this.log.error(error));
  }
}
