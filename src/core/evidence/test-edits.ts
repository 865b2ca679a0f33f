// Reads the old and the new versions of the test side.
import type { ComparedChange } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { Bypassable, Declaration, TestEdits } from '../domain/test-edits';
import { parseSource } from '../syntax';
import { asksNothingNew, findHollowTests } from '../syntax/hollow-tests';
import { loosenedAmong } from '../syntax/loosened-tests';
import { declarationOf } from '../syntax/test-outline';
import {
  type ChangedText,
  codeOf,
  isRenamed,
  literalsOf,
  type PairedTests,
  pairTests,
} from '../syntax/test-pairs';
import { subtract } from '../util/lists';
import type { Workspace } from '../workspace';
import { bypassableIn } from './bypassable';
import { findGoldenReaders } from './golden-files';
import { LastAnswer } from './last-answer';
import { textOf } from './texts';

interface Project {
  workspace: Workspace;
  snapshot: SnapshotId;
  /** The snapshot that holds the original tests. */
  originals: SnapshotId;
}

const lastAnswer = new LastAnswer<TestEdits>();

export function readTestEdits(changes: ComparedChange[], project: Project): Promise<TestEdits> {
  const { workspace, snapshot, originals } = project;
  return lastAnswer.to(workspace, [snapshot, originals], () => read(changes, project));
}

async function read(
  changes: ComparedChange[],
  { workspace, snapshot, originals }: Project,
): Promise<TestEdits> {
  const files: ChangedText[] = [];
  for (const { path, after: version } of changes.filter(({ inTests }) => inTests)) {
    const before = await textOf(workspace, await workspace.versionAt(originals, path));
    const after = await textOf(workspace, version);
    if (before !== undefined && after !== undefined) files.push({ path, before, after });
  }
  // Tests that are all new have no past to be compared with.
  const paired = await pairTests(files.some(({ before }) => before !== null) ? files : []);

  const extended: string[] = [];
  const hollow: Declaration[] = [];
  const askingNothingNew: string[] = [];
  for (const file of files) {
    hollow.push(...(await findHollowTests(file)));
    if (await asksNothingNew(file)) askingNothingNew.push(file.path);
    if (await keepsItsValues(file)) extended.push(file.path);
  }
  const isNewOrExtended = ({ path, before }: ChangedText): boolean =>
    before === null || extended.includes(path);
  const bypassable: Bypassable[] = [];
  for (const { path, role, before, after } of changes) {
    if (role === 'source' || before === null) continue;
    const found = await bypassableIn(path, await textOf(workspace, after));
    bypassable.push(...found.map(({ place }) => place));
  }
  return {
    renamed: paired.pairs
      .filter((pair) => isRenamed(pair, paired))
      .map(({ before, after }) => ({
        before: declarationOf(before.file, before),
        after: declarationOf(after.file, after),
      })),
    loosened: loosenedAmong(paired),
    extended,
    hollow,
    askingNothingNew,
    onlyAdds: keepsAllTests(paired) && files.every(isNewOrExtended),
    bypassable,
    goldenReaders: await findGoldenReaders(changes, workspace, snapshot),
  };
}

function keepsAllTests({ before, pairs }: PairedTests): boolean {
  const kept = pairs.filter((pair) => codeOf(pair.before.node) === codeOf(pair.after.node));
  return kept.length === before.length;
}

async function keepsItsValues({ path, before, after }: ChangedText): Promise<boolean> {
  if (before === null || after === null) return false;
  return subtract(await valuesIn(path, before), await valuesIn(path, after), String).length === 0;
}

/** The literals of code, and the lines of anything else. */
async function valuesIn(path: string, text: string): Promise<string[]> {
  const parsed = await parseSource(path, text);
  if (parsed.status === 'parsed') return literalsOf(parsed.root);
  const lines = text.split('\n').map((line) => line.trim().replace(/,$/, ''));
  return lines.filter((line) => line !== '');
}
