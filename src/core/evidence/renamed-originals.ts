// For a refactoring, the original tests are those of the base with the renaming applied.
import type { ComparedChange } from '../domain/evidence';
import { type FileVersion, sameVersion } from '../domain/files';
import type { AppliedRenaming } from '../domain/renaming';
import { blend } from '../project';
import { languageOf } from '../syntax';
import {
  type FileTexts,
  type RenamedTest,
  type RenamedTests,
  renameTests,
} from '../syntax/renaming';
import type { Workspace } from '../workspace';
import { LastAnswer } from './last-answer';
import { storeText, textOf } from './texts';

interface OriginalFile {
  change: ComparedChange;
  /** Its present source with its original tests. */
  original: FileVersion | null;
}

const lastAnswer = new LastAnswer<RenamedTests>();

/** Replaces `original` in these files. One that only followed the renaming leaves the test side. */
export async function renameOriginals(
  workspace: Workspace,
  files: OriginalFile[],
): Promise<AppliedRenaming | undefined> {
  const changes = files.map(({ change }) => change);
  const renamed = await lastAnswer.to(workspace, changes, () => renamedTestsOf(workspace, changes));
  const byPath = new Map(files.map((file) => [file.change.path, file]));
  for (const test of renamed.files) {
    const [from, to] = [byPath.get(test.from), byPath.get(test.to)];
    if (!from || !to) continue;
    to.original = await originalOf(workspace, test, { from: from.change, to: to.change });
    to.change.inTests = !sameVersion(to.original, to.change.after);
    // Data stays at its old path too, since a test may name that in a string.
    if (from === to || !languageOf(test.from)) continue;
    from.original = null;
    from.change.inTests = to.change.inTests;
  }
  if (renamed.files.length === 0) return undefined;
  return {
    names: renamed.names,
    moves: renamed.files.flatMap(({ from, to }) => (from === to ? [] : { from, to })),
    files: renamed.files.map(({ to }) => to),
  };
}

async function renamedTestsOf(
  workspace: Workspace,
  changes: ComparedChange[],
): Promise<RenamedTests> {
  const tests = await textsOf(
    workspace,
    changes.filter(({ inTests, role }) => inTests || role === 'mixed'),
  );
  if (tests.every(({ before }) => before === null)) return { names: [], files: [] };
  const source = await textsOf(
    workspace,
    changes.filter(({ inSource }) => inSource),
  );
  return renameTests(source, tests);
}

async function textsOf(workspace: Workspace, changes: ComparedChange[]): Promise<FileTexts[]> {
  const files: FileTexts[] = [];
  for (const change of changes) {
    const before = await textOf(workspace, change.before);
    const after = await textOf(workspace, change.after);
    if (before !== undefined && after !== undefined) {
      files.push({ path: change.path, before, after });
    }
  }
  return files;
}

async function originalOf(
  workspace: Workspace,
  { text }: RenamedTest,
  { from, to }: Record<'from' | 'to', ComparedChange>,
): Promise<FileVersion | null> {
  const present = (await textOf(workspace, to.after)) ?? null;
  const original =
    to.role === 'mixed' ? await blend(to.path, { sourceFrom: present, testsFrom: text }) : text;
  if (original === present) return to.after;
  return original === null ? null : storeText(workspace, original, from.before);
}
