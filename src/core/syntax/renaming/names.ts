// The one renaming of names that the tests' edits suggest, and that the source bears out.
import type { SourceChange } from './source-change';
import { pairedWords, type TestEdit } from './test-edit';

export interface NewName {
  text: string;
  /** It applies only to the keys of arguments. */
  isParameter: boolean;
}

/** By old name. No two have the same new one, so no two things become one. */
export type NewNames = ReadonlyMap<string, NewName>;

export function findNewNames(source: SourceChange, edits: TestEdit[]): NewNames {
  const names = new Map<string, NewName>();
  const taken = new Set<string>();
  for (const { from, to } of suggestions(source, edits)) {
    const reach = source.reachOfRenaming(from, to);
    if (!reach || names.has(from) || taken.has(to)) continue;
    names.set(from, { text: to, isParameter: reach === 'keys' });
    taken.add(to);
  }
  return names;
}

interface Suggestion {
  from: string;
  to: string;
  count: number;
}

/** The most frequent first, since a sorted list of imports pairs the wrong names. */
function suggestions(source: SourceChange, edits: TestEdit[]): Suggestion[] {
  const byPair = new Map<string, Suggestion>();
  for (const edit of edits) {
    const pairs = pairedWords(
      edit,
      ({ isName, text }) => isName && source.isGone(text),
      ({ isName, text }) => isName && source.isFresh(text),
    );
    for (const [{ text: from }, { text: to }] of pairs) {
      const count = (byPair.get(`${from} ${to}`)?.count ?? 0) + 1;
      if (from !== to) byPair.set(`${from} ${to}`, { from, to, count });
    }
  }
  return [...byPair.values()].sort((one, other) => other.count - one.count);
}
