// The original tests, as they would be had their author known the new names and paths.
import { applyRenaming } from './apply';
import { findMoves } from './moves';
import { findNewNames } from './names';
import { type FileTexts, SourceChange } from './source-change';
import { type TestEdit, testEditOf } from './test-edit';

export { findMoves } from './moves';
export type { FileTexts } from './source-change';

export interface RenamedTest {
  /** Its path at the base, and now. */
  from: string;
  to: string;
  text: string;
}

export interface RenamedTests {
  names: { from: string; to: string }[];
  /** Those that moved, or whose text the renaming changed. */
  files: RenamedTest[];
}

interface Counterparts extends RenamedTest {
  presentText: string;
}

/** A file with both code and tests is in both lists. */
export async function renameTests(source: FileTexts[], tests: FileTexts[]): Promise<RenamedTests> {
  const moves = findMoves(tests);
  const pairs = counterpartsIn(tests, moves);
  const edits = new Map<Counterparts, TestEdit>();
  for (const pair of pairs) {
    const { from, to, text, presentText } = pair;
    const edit = await testEditOf({ path: from, text }, { path: to, text: presentText });
    if (edit) edits.set(pair, edit);
  }

  const change = await SourceChange.of(source);
  const names = findNewNames(change, [...edits.values()]);
  const files = pairs.flatMap((pair) => {
    const edit = edits.get(pair);
    const text = edit
      ? applyRenaming(edit, { source: change, names, moves })
      : withNewPaths(pair, moves);
    const { from, to } = pair;
    return from === to && text === pair.text ? [] : [{ from, to, text }];
  });
  return { names: [...names].map(([from, { text }]) => ({ from, to: text })), files };
}

function counterpartsIn(tests: FileTexts[], moves: Map<string, string>): Counterparts[] {
  const presentTexts = new Map(tests.map(({ path, after }) => [path, after]));
  return tests.flatMap(({ path: from, before: text }) => {
    const to = moves.get(from) ?? from;
    const presentText = presentTexts.get(to) ?? null;
    return text === null || presentText === null ? [] : [{ from, to, text, presentText }];
  });
}

/** A manifest or a configuration may name a test file that has moved. */
function withNewPaths({ text, presentText }: Counterparts, moves: Map<string, string>): string {
  let result = text;
  for (const [from, to] of moves) {
    if (!presentText.includes(from) && presentText.includes(to)) {
      result = result.replaceAll(from, () => to);
    }
  }
  return result;
}
