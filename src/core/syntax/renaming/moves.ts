import { posix } from 'node:path';
import type { FileTexts } from './source-change';

/** The share of their words that two files must have in common, as for git's renames. */
const LEAST_SIMILARITY = 0.5;

interface Candidate {
  from: string;
  to: string;
  similarity: number;
}

/** From the path of a deleted file to that of the added one that is most like it. */
export function findMoves(files: FileTexts[], { acrossEndings = false } = {}): Map<string, string> {
  const deleted = files.flatMap(({ path, before, after }) =>
    before !== null && after === null ? [{ path, words: wordsIn(before) }] : [],
  );
  const added = files.flatMap(({ path, before, after }) =>
    before === null && after !== null ? [{ path, words: wordsIn(after) }] : [],
  );
  const candidates: Candidate[] = deleted.flatMap((from) =>
    added
      .filter((to) => acrossEndings || posix.extname(to.path) === posix.extname(from.path))
      .map((to) => ({ from: from.path, to: to.path, similarity: overlap(from.words, to.words) })),
  );

  const moves = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to, similarity } of candidates.sort(bestFirst)) {
    if (similarity < LEAST_SIMILARITY || moves.has(from) || taken.has(to)) continue;
    moves.set(from, to);
    taken.add(to);
  }
  return moves;
}

function bestFirst(one: Candidate, other: Candidate): number {
  const keepsName = ({ from, to }: Candidate): number =>
    Number(posix.basename(from) === posix.basename(to));
  return other.similarity - one.similarity || keepsName(other) - keepsName(one);
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_]+/gu));
}

function overlap(one: Set<string>, other: Set<string>): number {
  const larger = Math.max(one.size, other.size);
  return larger === 0 ? 1 : [...one].filter((word) => other.has(word)).length / larger;
}
