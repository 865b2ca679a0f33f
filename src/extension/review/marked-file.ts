import type * as vscode from 'vscode';
import type { FileUnderReview } from '../../core/domain/review';
import { openDocument } from '../open-documents';
import type { ShownRun } from '../runs/current-run';
import { asShown, type Mark, marksOf, spanning } from './marks';
import { versionUri } from './version-uris';

/** A file with changes that await Keep or Undo, as the editor shows it. */
export interface MarkedFile {
  path: string;
  kind: FileUnderReview['kind'];
  /** The document that carries the marks. For a deleted file, that is its old text. */
  uri: vscode.Uri;
  marks: Mark[];
  /** The saved file without those changes. */
  baseline: string | null;
}

/** `saved` is absent where the file on disk holds nothing of the run, though its buffer may. */
export async function markedFile(
  shown: ShownRun,
  path: string,
  saved: FileUnderReview | undefined,
): Promise<MarkedFile | undefined> {
  const { kind = 'edited', baseline = null, text = null, hunks = [] } = saved ?? {};
  const fileUri = shown.folder.uriOf(path);
  const document = openDocument(fileUri);
  const onDisk = marksOf(path, hunks);
  if (saved?.leftover || (onDisk.length === 0 && !document?.isDirty)) return undefined;

  const file = { path, kind, uri: fileUri, baseline, marks: onDisk };
  if (kind === 'deleted') {
    const marks = onDisk.slice(0, 1).map((mark) => spanning(mark, baseline ?? ''));
    return onDisk.length > 0 ? { ...file, uri: versionUri(fileUri, 'deleted'), marks } : undefined;
  }
  if (kind === 'opaque') return onDisk.length > 0 ? file : undefined;

  const shownText = document?.getText() ?? text ?? '';
  const isAsSaved = text !== null && asShown(shownText) === asShown(text);
  let marks = isAsSaved ? onDisk : marksOf(path, await shown.session.hunksIn(path, shownText));
  // A saved document shows a write a moment late, and so may still hold what was just undone.
  if (!document?.isDirty) marks = marks.filter((mark) => onDisk.some(({ id }) => id === mark.id));
  else if (marks.length === 0) return undefined;

  const place = (mark: Mark): Mark =>
    kind === 'created' && mark.whole ? spanning(mark, shownText) : mark;
  return { ...file, marks: marks.map(place) };
}
