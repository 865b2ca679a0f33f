import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Save } from '../../core/domain/ports';
import { Queue } from '../../core/util/concurrency';
import type { Folder } from '../folders';
import { Owner } from '../lifetime';
import { readBytes } from '../read-bytes';
import type { CurrentRun } from './current-run';

/** A save that fails tells nobody, so one that has begun is awaited only for this long. */
const SAVE_MS = 2000;
/** With auto save, a long run sees thousands of saves. The oldest go first. */
const KEPT_BYTES = 64 * 1024 * 1024;

interface RecordedSave {
  uri: vscode.Uri;
  at: number;
  /** Unknown where the editor did not announce the save, as for one without formatting. */
  before: Buffer | null | undefined;
  after: Buffer;
}

interface BegunSave {
  before: Promise<Buffer | null | undefined>;
  ended: Promise<unknown>;
  end: () => void;
}

const sizeOf = ({ before, after }: RecordedSave): number => (before?.length ?? 0) + after.length;

/** What the user saves while proofloop works, so that none of it is taken for a command's doing. */
export class Saves extends Owner {
  private readonly begun = new Map<string, BegunSave>();
  private readonly recorded: RecordedSave[] = [];
  private readonly recording = new Queue();

  constructor(private readonly currentRun: CurrentRun) {
    super();
    const { workspace } = vscode;
    this.own(
      workspace.onWillSaveTextDocument((event) => event.waitUntil(this.begin(event.document.uri))),
    );
    this.own(
      workspace.onWillSaveNotebookDocument((event) =>
        event.waitUntil(this.begin(event.notebook.uri)),
      ),
    );
    this.own(workspace.onDidSaveTextDocument(({ uri }) => this.end(uri)));
    this.own(workspace.onDidSaveNotebookDocument(({ uri }) => this.end(uri)));
  }

  /** The editor tells of a save only after the write, which a snapshot may already have seen. */
  async since(time: number, folder: Folder): Promise<Save[]> {
    await Promise.all([...this.begun.values()].map(({ ended }) => ended));
    return this.recording.run(() => Promise.resolve(this.recordedSince(time, folder)));
  }

  /** A file with a save that was not announced is left out, and so counts as the user's whole. */
  private recordedSince(time: number, folder: Folder): Save[] {
    const saves = this.recorded
      .filter(({ at }) => at >= time)
      .map(({ uri, before, after }) => ({ path: folder.pathOf(uri), before, after }));
    const unannounced = saves.filter(({ before }) => before === undefined).map(({ path }) => path);
    return saves.filter(
      (save): save is Save => save.path !== undefined && !unannounced.includes(save.path),
    );
  }

  private isWatched(uri: vscode.Uri): boolean {
    return this.currentRun.isBusy && this.currentRun.shown?.folder.pathOf(uri) !== undefined;
  }

  /** The editor writes only once this has resolved. */
  private async begin(uri: vscode.Uri): Promise<void> {
    if (!this.isWatched(uri)) return;
    const waiting = new AbortController();
    const ended = sleep(SAVE_MS, undefined, { signal: waiting.signal }).catch(() => undefined);
    const before = readBytes(uri);
    this.begun.set(uri.toString(), { before, ended, end: () => waiting.abort() });
    await before;
  }

  private end(uri: vscode.Uri): void {
    const begun = this.begun.get(uri.toString());
    this.begun.delete(uri.toString());
    if (!begun && !this.isWatched(uri)) return;
    const at = Date.now();
    const reading = Promise.all([begun?.before, readBytes(uri)]);
    void this.recording.run(async () => {
      const [before, after] = await reading;
      if (after) this.record({ uri, at, before, after });
    });
    begun?.end();
  }

  private record(save: RecordedSave): void {
    this.recorded.push(save);
    let bytes = this.recorded.reduce((sum, kept) => sum + sizeOf(kept), 0);
    for (const oldest of this.recorded.slice(0, -1)) {
      if (bytes <= KEPT_BYTES) return;
      bytes -= sizeOf(oldest);
      this.recorded.shift();
    }
  }
}
