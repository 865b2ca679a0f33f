import type * as vscode from 'vscode';
import type { Hunk } from '../../core/domain/files';
import type { ReviewFile } from '../../core/domain/session';
import { hunksBetween, revertHunks } from '../../core/session';
import { followEdits, linesOf } from './marks';
import type { Mark } from './marks';
import { versionUri } from './version-uris';

/**
 * One file's changes under review, as saved. It never changes: a new state of the file gets a new
 * one.
 */
export class FileReview {
  readonly path: string;
  readonly baseline: string | null;
/** In which `baseline` and `text` were decoded, and so have to be written back. */
readonly encoding: string | undefined;
  /** Only an `edited` file is reviewed hunk by hunk. The others are kept or undone whole. */
  readonly kind: 'edited' | 'created' | 'deleted' | 'opaque';
  /** The document that carries the marks. For a deleted file, that is its old text. */
  readonly uri: vscode.Uri;
  readonly hunks: Hunk[];
  private cache?: { document: vscode.TextDocument; version: number; marks: Mark[] };

  /** `text` is the file on disk, or null if there is none that can be read. */
  constructor(
    file: ReviewFile,
    readonly fileUri: vscode.Uri,
    readonly text: string | null,
  ) {
    this.path = file.path;
    this.baseline = file.baseline;
    this.encoding = file.encoding;
this.kind = kindOf(file, text);
    this.uri = this.kind === 'deleted' ? versionUri(fileUri, 'deleted') : fileUri;
    this.hunks = this.kind === 'edited' ? hunksBetween(file.baseline ?? '', text ?? '') : [];
  }

  marksIn(document: vscode.TextDocument): Mark[] {
    if (this.cache?.document !== document || this.cache.version !== document.version) {
      this.cache = {
        document,
        version: document.version,
        marks: this.marksFor(document.getText()),
      };
    }
    return this.cache.marks;
  }

  /** The baseline with the user's own edits in it, so that they are not taken for the run's. */
  baselineFor(edited: string): string | null {
    return this.kind === 'edited' ? revertHunks(edited, this.marksFor(edited)) : this.baseline;
  }

  private marksFor(shown: string): Mark[] {
    if (this.kind === 'opaque') return [];
    if (this.kind === 'edited') return followEdits(this.hunks, this.text ?? '', shown);
    return [{ oldStart: 1, oldLines: [], newStart: 1, newLines: linesOf(shown), sources: [] }];
  }
}

function kindOf(
  { opaque, deleted, baseline }: ReviewFile,
  text: string | null,
): FileReview['kind'] {
  if (opaque) return 'opaque';
  if (deleted) return 'deleted';
  // With equal text, what changed is the file's mode or encoding.
  if (text === null || text === baseline) return 'opaque';
  return baseline === null ? 'created' : 'edited';
}
