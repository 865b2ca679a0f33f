import type { Comparison } from '../domain/evidence';
import type { FileVersion, Hunk } from '../domain/files';
import { hunksBetween, revertHunks } from '../edits';
import type { Workspace } from '../workspace';
import { storeText, textOf } from '../evidence/texts';

export interface SourceFile {
  path: string;
  /** With its old source, and the present tests if it holds any. */
  old: FileVersion | null;
  present: FileVersion | null;
  oldText: string;
  text: string;
}

export interface SourceHunk {
  file: SourceFile;
  hunk: Hunk;
  /** The file is new, deleted or not text, so it can only be taken back as one. */
  whole: boolean;
}

const EMPTY_HUNK: Hunk = { oldStart: 1, oldLines: [], newStart: 1, newLines: [] };

export async function sourceHunks(
  workspace: Workspace,
  { oldSource, snapshot }: Comparison,
): Promise<SourceHunk[]> {
  const found: SourceHunk[] = [];
  for (const { path, before, after } of await workspace.diff(oldSource, snapshot)) {
    const oldText = await textOf(workspace, before);
    const text = await textOf(workspace, after);
    const file = { path, old: before, present: after, oldText: oldText ?? '', text: text ?? '' };
    const isText = oldText !== undefined && text !== undefined;
    const hunks = isText ? hunksBetween(file.oldText, file.text) : [];
    if (before && after && hunks.length > 0) {
      found.push(...hunks.map((hunk) => ({ file, hunk, whole: false })));
    } else {
      found.push({ file, hunk: hunks[0] ?? EMPTY_HUNK, whole: true });
    }
  }
  return found;
}

/** The versions of the files once these hunks are taken back. */
export async function versionsWithout(
  workspace: Workspace,
  hunks: readonly SourceHunk[],
): Promise<Map<string, FileVersion | null>> {
  const versions = new Map<string, FileVersion | null>();
  for (const file of new Set(hunks.map((hunk) => hunk.file))) {
    const own = hunks.filter((hunk) => hunk.file === file);
    if (own.some(({ whole }) => whole)) {
      versions.set(file.path, file.old);
      continue;
    }
    const reverted = own.map(({ hunk }) => hunk);
    const text = revertHunks(file.text, reverted);
    versions.set(file.path, await storeText(workspace, text, file.present));
  }
  return versions;
}
