import { posix } from 'node:path';
import { applyEdits } from './apply-edits';
import { Effort } from './document';
import { type FileEdit, newSide } from './edit';
import { isBlank } from './lines';
import { parseDiff } from './parse-diff';
import { type EditedFile, PendingFiles, type ReadFile } from './pending-files';
import { checkLimit, refusal, shorten } from './refuse';
import { editText, type FileToEdit } from './text-file';

export type { EditedFile };

export interface DiffOptions {
  /** Overrides the name in a diff of one file. */
  path?: string;
  read: ReadFile;
  /** The encoding that the user names for a file. It is asked after the file was read. */
  encodingOf?: (path: string) => string | undefined;
}

/** What a diff in any of the three formats makes of its files. It applies to all, or to none. */
export async function applyDiff(diff: string, options: DiffOptions): Promise<EditedFile[]> {
  checkLimit('The diff', Buffer.byteLength(diff), 'diffBytes');
  const files = new PendingFiles(options.read);
  const effort = new Effort();
  let parts = parseDiff(diff);
  if (options.path) parts = await withPath(parts, options.path, files);

  for (const part of joinRepeats(parts)) {
    const path = await pathOf(part, files);
    const bytes = await files.read(path);
    const file = { path, bytes, encoding: options.encodingOf?.(posix.normalize(path)) };
    if (part.action === 'add') files.write(path, addedFile(file, part));
    else await changeFile(file, part, files, effort);
  }

  const changes = files.changes();
  if (changes.length > 0) return changes;
  throw refusal(
    'The diff changes nothing: its new text is already in the file.',
    'Send only lines that differ, or go on to the next step.',
  );
}

async function withPath(parts: FileEdit[], path: string, files: PendingFiles): Promise<FileEdit[]> {
  const isOneFile = await isOfOneFile(parts, files);
  return parts.map((part) =>
    isOneFile || part.names.length === 0 ? { ...part, names: [path] } : part,
  );
}

/** A diff is of one file if it gives one name, or only names that no file has. */
async function isOfOneFile(parts: FileEdit[], files: PendingFiles): Promise<boolean> {
  const likeliestNames = new Set(parts.map(({ names }) => names[0]));
  if (likeliestNames.size === 1) return true;
  if (parts.some((part) => !isPlainUpdate(part) || onlyAdds(part))) return false;
  const allNames = parts.flatMap(({ names }) => names);
  return (await firstExisting(allNames, files)) === undefined;
}

/** Models repeat a file's header above each hunk. All those hunks describe the same original. */
function joinRepeats(parts: FileEdit[]): FileEdit[] {
  const joined: FileEdit[] = [];
  const updates = new Map<string | undefined, FileEdit>();
  for (const part of parts) {
    const earlier = updates.get(part.names[0]);
    if (!isPlainUpdate(part)) {
      joined.push(part);
      updates.clear();
    } else if (earlier) {
      for (const edit of part.edits) earlier.edits.push(edit);
    } else {
      joined.push(part);
      updates.set(part.names[0], part);
    }
  }
  return joined;
}

async function pathOf({ action, names }: FileEdit, files: PendingFiles): Promise<string> {
  const [likeliest] = names;
  if (likeliest === undefined) {
    throw refusal('The diff does not name its file.', 'Give the file as `path`.');
  }
  if (action === 'add') return likeliest;
  return (await firstExisting(names, files)) ?? likeliest;
}

function addedFile(file: FileToEdit, part: FileEdit): Buffer {
  if (file.bytes?.length) {
    throw refusal(
      `The diff adds ${file.path}, which already exists.`,
      'Send hunks that change it, or use write_file.',
    );
  }
  return editText(file, () => contentOfNewFile(file.path, part));
}

/** Updates, moves or deletes it. */
async function changeFile(
  file: FileToEdit,
  part: FileEdit,
  files: PendingFiles,
  effort: Effort,
): Promise<void> {
  const { path, bytes } = file;
  const canCreate = isPlainUpdate(part) && onlyAdds(part);
  if (!bytes && !canCreate) {
    throw refusal(
      `${shorten(path)} does not exist.`,
      'Find the file with list_files, and name it from the workspace root.',
    );
  }
  if (bytes && files.isEdited(path)) effort.reread(bytes.length, path);
  const edit = (text: string): string => editedText(path, text, part, effort);
  const edited = part.edits.length === 0 ? bytes : editText(file, edit);

  const { action, moveTo = path } = part;
  if (action === 'delete' && part.edits.length === 0) files.discard(path);
  else if (action === 'delete') files.write(path, null);
  else if (posix.normalize(moveTo) === posix.normalize(path)) files.write(path, edited);
  else await move(path, moveTo, edited, files);
}

function editedText(path: string, text: string, part: FileEdit, effort: Effort): string {
  const result = applyEdits(path, text, part, effort);
  if (part.action !== 'delete') return result;
  // The hunks of a deletion only confirm what goes, so there is nothing to encode.
  if (isBlank(result)) return text;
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
  if (to === '') {
    throw refusal(`The diff does not say where ${from} moves to.`, 'Give the new name.');
  }
  if (await files.read(to)) {
    throw refusal(`The diff moves ${from} to ${to}, which already exists.`, 'Choose another name.');
  }
  files.move(from, to, bytes);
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
  const endsWithNewline = lines.length > 0 && edits.at(-1)?.finalNewline !== false;
  return lines.join('\n') + (endsWithNewline ? '\n' : '');
}

function isPlainUpdate({ action, moveTo }: FileEdit): boolean {
  return action === 'update' && moveTo === undefined;
}

/** Whether the part can create its file: it starts from nothing, and names no place. */
function onlyAdds({ edits: [first] }: FileEdit): boolean {
  if (!first || first.statedIndex || first.anchors?.length) return false;
  return first.lines.every(({ kind }) => kind === 'added');
}

async function firstExisting(names: string[], files: PendingFiles): Promise<string | undefined> {
  for (const name of names) {
    if (await files.read(name)) return name;
  }
  return undefined;
}
