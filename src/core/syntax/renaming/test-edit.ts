// Two versions of a test file, side by side.
import { diffArrays } from 'diff';
import type { SyntaxNode } from '../node';
import { type Language, parseSource } from '../parse';
import { type Word, wordsOf } from './words';

export interface TestVersion {
  path: string;
  text: string;
  root: SyntaxNode;
  words: Word[];
}

/** Words that the edit took out, and those that it put in their place. */
export interface Replacement {
  removed: Word[];
  added: Word[];
}

export interface TestEdit {
  language: Language;
  before: TestVersion;
  after: TestVersion;
  replacements: Replacement[];
}

type FileText = Pick<TestVersion, 'path' | 'text'>;

/** Comparing takes the square of this in steps. */
const MOST_CHANGED_WORDS = 5000;

export async function testEditOf(before: FileText, after: FileText): Promise<TestEdit | undefined> {
  const old = await parseSource(before.path, before.text);
  const present = await parseSource(after.path, after.text);
  if (old.status !== 'parsed' || present.status !== 'parsed') return undefined;
  const oldWords = wordsOf(old.root);
  const presentWords = wordsOf(present.root);
  return {
    language: old.language,
    before: { ...before, root: old.root, words: oldWords },
    after: { ...after, root: present.root, words: presentWords },
    replacements: replacementsOf(oldWords, presentWords),
  };
}

/** The words of each replacement that pass these filters, in pairs where there are as many of both. */
export function pairedWords(
  { replacements }: TestEdit,
  isOld: (word: Word) => boolean,
  isNew: (word: Word) => boolean,
): [Word, Word][] {
  return replacements.flatMap(({ removed, added }) => {
    const [old, present] = [removed.filter(isOld), added.filter(isNew)];
    if (old.length !== present.length) return [];
    return old.flatMap((word, index): [Word, Word][] => {
      const other = present[index];
      return other ? [[word, other]] : [];
    });
  });
}

function replacementsOf(before: Word[], after: Word[]): Replacement[] {
  const parts = diffArrays(before, after, {
    comparator: (one, other) => one.text === other.text,
    maxEditLength: MOST_CHANGED_WORDS,
  });
  if (!parts) return [{ removed: before, added: after }];
  return parts.flatMap((part, index) => {
    const next = parts[index + 1];
    return part.removed && next?.added ? [{ removed: part.value, added: next.value }] : [];
  });
}
