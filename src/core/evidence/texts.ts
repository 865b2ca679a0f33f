import { Refusal } from '../domain/errors';
import type { FileVersion } from '../domain/files';
import { decodeText, encodeLike } from '../edits';
import type { Workspace } from '../workspace';

/** `null`: no such file. `undefined`: a link, a binary file, or one too large to have been kept. */
export async function textOf(
  workspace: Workspace,
  version: FileVersion | null,
): Promise<string | null | undefined> {
  if (version === null) return null;
  if (version.mode === 'link') return undefined;
  try {
    return decodeText(await workspace.load(version.hash));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Stores a text in the encoding and mode of another version of its file. */
export async function storeText(
  workspace: Workspace,
  text: string,
  like: FileVersion | null,
): Promise<FileVersion> {
  const bytes = encodeLike(like && (await workspace.load(like.hash)), text);
  return { hash: await workspace.store(bytes), mode: like?.mode ?? 'file' };
}
