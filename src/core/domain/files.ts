import * as z from 'zod';

/** Names the exact contents of a whole workspace: the same bytes give the same id. */
export type SnapshotId = string;

export const fileVersionSchema = z.object({
  /** Names the raw bytes, which the workspace's store can give back. */
  hash: z.string(),
  mode: z.enum(['file', 'executable', 'link']),
  /** As `chmod` takes them, where they were seen. Snapshots and `sameVersion` leave them out. */
  permissions: z.number().optional(),
});
export type FileVersion = z.infer<typeof fileVersionSchema>;

/**
 * Paths are relative to the workspace root, with forward slashes. `null` means that there is no
 * such file.
 */
export const fileChangeSchema = z.object({
  path: z.string(),
  before: fileVersionSchema.nullable(),
  after: fileVersionSchema.nullable(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

/** Of a change, only whether the file is there before and after it. */
export interface Presence {
  path: string;
  exists: boolean;
  willExist: boolean;
}

export function presenceOf({ path, before, after }: FileChange): Presence {
  return { path, exists: before !== null, willExist: after !== null };
}

/** A folder that a process removed, or the new name of one that it moved. */
export const folderChangeSchema = z.object({
  path: z.string(),
  kind: z.enum(['removed', 'moved-in']),
  permissions: z.number(),
});
export type FolderChange = z.infer<typeof folderChangeSchema>;

export function sameVersion(a: FileVersion | null, b: FileVersion | null): boolean {
  return a?.hash === b?.hash && a?.mode === b?.mode;
}

/** Whole lines that differ between two texts. Lines count from 1 and keep their line ends. */
export interface Hunk {
  oldStart: number;
  oldLines: string[];
  /** For a pure removal, the line that now follows the removed ones. */
  newStart: number;
  newLines: string[];
}

/** A change for people to read, as a unified diff. */
export const filePatchSchema = z.object({ path: z.string(), patch: z.string() });
export type FilePatch = z.infer<typeof filePatchSchema>;
