// Reads what a change did to each file of the source.
import type { ChangedFile, DroppedGuard } from '../../domain/changed-code';
import type { FileChange, SnapshotId } from '../../domain/files';
import { languageOf } from '../../syntax';
import { type FileTexts, findMoves } from '../../syntax/renaming';
import { type Outline, outlineStatements } from '../../syntax/statements';
import type { Workspace } from '../../workspace';
import { LastAnswer } from '../last-answer';
import { textOf } from '../texts';
import { type ChangedParts, changedParts, vanishedBodies } from './changed-parts';
import { findDroppedGuards, type OutlinePair } from './dropped-guards';

const INSTALLED = /(^|\/)(node_modules|site-packages|\.venv)\//;
const CODE_WITHOUT_GRAMMAR =
  /\.(vue|svelte|astro|coffee|c|cc|cpp|h|hpp|s|cs|kt|scala|swift|rb|php|pl|lua|sh|pyx)$/;

export interface ReadChange {
  change: FileChange;
  form: ChangedFile['form'];
  code?: ChangedParts & { outline: Outline; text: string };
  droppedGuards?: DroppedGuard[];
}

interface Versions extends OutlinePair {
  text: string;
}

const lastAnswer = new LastAnswer<ChangedFile[]>();

export function changedCode(
  workspace: Workspace,
  oldSource: SnapshotId,
  snapshot: SnapshotId,
): Promise<ChangedFile[]> {
  return lastAnswer.to(workspace, [oldSource, snapshot], async () => {
    const changes = await readChanges(workspace, oldSource, snapshot);
    return changes.map(({ change, form, code, droppedGuards }) => ({
      path: change.path,
      form,
      statements: code?.statements ?? [],
      functions: code?.functions ?? [],
      ...(droppedGuards?.length ? { droppedGuards } : {}),
    }));
  });
}

export async function readChanges(
  workspace: Workspace,
  oldSource: SnapshotId,
  snapshot: SnapshotId,
): Promise<ReadChange[]> {
  const files: { change: FileChange; versions?: Versions }[] = [];
  const changes = await workspace.diff(oldSource, snapshot);
  const moved = await versionsBeforeMoves(workspace, changes);
  for (const change of changes) {
    const before = moved.get(change.path) ?? change.before;
    files.push({ change, versions: await versionsOf(workspace, { ...change, before }) });
  }
  const vanished = new Set(
    files.flatMap(({ versions }) =>
      versions ? vanishedBodies(versions.old, versions.present) : [],
    ),
  );
  const dropped = findDroppedGuards(files.flatMap(({ versions }) => versions ?? []));
  return files.map(({ change, versions }) => {
    if (!versions || !actsByItsCode(change, versions)) return { change, form: formOf(change.path) };
    const { old, present, text } = versions;
    const code = { ...changedParts(old, present, vanished), outline: present, text };
    // The base has no file of this path to find the lines in.
    const droppedGuards = moved.has(change.path) ? undefined : dropped.get(change.path);
    return { change, form: 'code', code, droppedGuards };
  });
}

/** By new path. Of a file that has moved, only what differs from its old self has changed. */
async function versionsBeforeMoves(
  workspace: Workspace,
  changes: FileChange[],
): Promise<Map<string, FileChange['before']>> {
  const code = changes.filter(({ path }) => languageOf(path) && !INSTALLED.test(path));
  const files: FileTexts[] = [];
  for (const change of code.filter(({ before, after }) => !before || !after)) {
    const before = (await textOf(workspace, change.before)) ?? null;
    const after = (await textOf(workspace, change.after)) ?? null;
    files.push({ path: change.path, before, after });
  }
  const oldVersions = new Map(code.map(({ path, before }) => [path, before]));
  return new Map([...findMoves(files)].map(([from, to]) => [to, oldVersions.get(from) ?? null]));
}

async function versionsOf(workspace: Workspace, change: FileChange): Promise<Versions | undefined> {
  const { path, before, after } = change;
  if (INSTALLED.test(path) || !languageOf(path)) return undefined;
  const oldText = await textOf(workspace, before);
  const text = await textOf(workspace, after);
  if (oldText === undefined || text === undefined) return undefined;
  const old = await outlineStatements(path, oldText ?? '');
  const present = await outlineStatements(path, text ?? '');
  if (!old || !present) return undefined;
  return { old: withoutTests(old), present: withoutTests(present), text: text ?? '' };
}

/** The old source has no version of a new file, so its tests would look like changed code. */
function withoutTests(outline: Outline): Outline {
  return { ...outline, parts: outline.parts.filter(({ isInlineTest }) => !isInlineTest) };
}

/** Not so a file that is gone, or has a new mode, or acts by being there, as `__init__.py` does. */
function actsByItsCode({ before, after }: FileChange, { present }: Versions): boolean {
  if (!after) return false;
  return before ? before.mode === after.mode : present.parts.length > 0;
}

function formOf(path: string): ChangedFile['form'] {
  if (INSTALLED.test(path)) return 'installed';
  return languageOf(path) || CODE_WITHOUT_GRAMMAR.test(path) ? 'unread' : 'data';
}
