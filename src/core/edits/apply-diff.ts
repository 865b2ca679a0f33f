import { posix } from 'node:path';
import { applyEdits } from './apply-edits';
import { Effort } from './document';
import { type FileEdit, newSide } from './edit';
import { isBlank } from './lines';
import { parseDiff } from './parse-diff';
import { type EditedFile, PendingFiles, type ReadFile } from './pending-files';
import { checkLimit, refusal, shorten } from './refuse';
import { editText } from './text-file';

export type { EditedFile };

export interface DiffOptions {
  /** Overrides the name in a diff of one file. */
  path?: string;
  read: ReadFile;
}

/** What a diff in any of the three formats makes of its files. It applies to all of them, or is refused. */
export async function applyDiff(diff: string, { path, read }: DiffOptions): Promise<EditedFile[]> {
  checkLimit('The diff', Buffer.byteLength(diff), 'diffBytes');
  const files = new PendingFiles(read);
  const effort = new Effort();
  const parts = parseDiff(diff);
  for (const part of joinRepeats(path ? await withPath(parts, path, files) : parts))
    await applyPart(part, files, effort);
  const changes = files.changes();
  if (changes.length > 0) return changes;
  throw refusal(
    'The diff changes nothing: its new text is already in the file.',
    'Send only lines that differ, or go on to the next step.',
  );
}

/** A diff is of one file if it gives one name, or only names that no file has. */
async function withPath(parts: FileEdit[], path: string, files: PendingFiles): Promise<FileEdit[]> {
  let isOneFile = new Set(parts.map(({ names }) => names[0])).size === 1;
  if (
    !isOneFile &&
    parts.every((part) => part.action === 'update' && part.moveTo === undefined && !onlyAdds(part))
  ) {
    isOneFile =
      (await firstExisting(
        parts.flatMap(({ names }) => names),
        files,
      )) === undefined;
  }
  return parts.map((part) =>
    isOneFile || part.names.length === 0 ? { ...part, names: [path] } : part,
  );
}

/** Models repeat a file's header above each hunk. All those hunks describe the same original. */
function joinRepeats(parts: FileEdit[]): FileEdit[] {
  const joined: FileEdit[] = [];
  const open = new Map<string | undefined, FileEdit>();
  for (const part of parts) {
    const isPlainUpdate = part.action === 'update' && part.moveTo === undefined;
    const earlier = isPlainUpdate ? open.get(part.names[0]) : undefined;
    if (earlier) {
      for (const edit of part.edits) earlier.edits.push(edit);
      continue;
    }
    joined.push(part);
    if (isPlainUpdate) open.set(part.names[0], part);
    else open.clear();
  }
  return joined;
}

async function applyPart(part: FileEdit, files: PendingFiles, effort: Effort): Promise<void> {
  const [likeliest] = part.names;
  if (likeliest === undefined)
    throw refusal('The diff does not name its file.', 'Give the file as `path`.');
  const path =
    (part.action === 'add' ? undefined : await firstExisting(part.names, files)) ?? likeliest;
  const bytes = await files.read(path);
  if (part.action === 'add') {
    if (bytes?.length)
      throw refusal(
        `The diff adds ${path}, which already exists.`,
        'Send hunks that change it, or use write_file.',
      );
    files.write(
      path,
      editText(path, bytes, () => contentOfNewFile(path, part)),
    );
    return;
  }
  if (!bytes && (part.action === 'delete' || part.moveTo !== undefined || !onlyAdds(part))) {
    throw refusal(
      `${shorten(path)} does not exist.`,
      'Find the file with list_files, and name it from the workspace root.',
    );
  }
  if (bytes && files.isEdited(path)) effort.reread(bytes.length, path);
  const edited =
    part.edits.length === 0
      ? bytes
      : editText(path, bytes, (text) => editedText(path, text, part, effort));
  if (part.action === 'delete') files.write(path, null);
  else if (part.moveTo === undefined || posix.normalize(part.moveTo) === posix.normalize(path))
    files.write(path, edited);
  else await move(path, part.moveTo, edited, files);
}

function editedText(path: string, text: string, part: FileEdit, effort: Effort): string {
  const result = applyEdits(path, text, part, effort);
  if (part.action !== 'delete' || isBlank(result)) return result;
  throw refusal(
    `The diff deletes ${path}, but the file has lines that the diff does not remove.`,
    'Read it, then use delete_file.',
  );
}

async function move(
  from: string,
  to: string,
  bytes: Buffer | null,
  files: PendingFiles,
): Promise<void> {
  if (to === '')
    throw refusal(`The diff does not say where ${from} moves to.`, 'Give the new name.');
  if (await files.read(to))
    throw refusal(`The diff moves ${from} to ${to}, which already exists.`, 'Choose another name.');
  files.write(from, null);
  files.write(to, bytes, from);
}

function contentOfNewFile(path: string, { edits }: FileEdit): string {
  const unmarked = edits
    .flatMap(({ lines }) => lines)
    .find(({ kind, text }) => kind !== 'added' && !isBlank(text));
  if (unmarked) {
    throw refusal(
      `The diff adds ${path}, but this line of it has no +: ${shorten(unmarked.text)}`,
      'Start every line with +.',
    );
  }
  const lines = edits.flatMap(newSide);
  return (
    lines.join('\n') + (lines.length === 0 || edits.at(-1)?.finalNewline === false ? '' : '\n')
  );
}

/** Whether the part can create its file: it starts from nothing, and names no place. */
function onlyAdds({ edits: [first] }: FileEdit): boolean {
  return (
    first !== undefined &&
    !first.statedIndex &&
    !first.anchors?.length &&
    first.lines.every(({ kind }) => kind === 'added')
  );
}

async function firstExisting(names: string[], files: PendingFiles): Promise<string | undefined> {
  for (const name of names) if (await files.read(name)) return name;
  return undefined;
}
