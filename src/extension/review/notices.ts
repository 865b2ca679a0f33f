// What the user is told before and after an undo.
import type { LeftFile, TakenHunk, UndoResult } from '../../core/domain/review';
import type { UnneededHunks } from '../../core/domain/session';
import { counted, listed, printableName } from '../../core/util/wording';

const LISTED_LINES = 15;

const REASONS: Record<LeftFile['reason'], string> = {
  conflict: 'you changed the same lines',
  blocked: 'another file or folder is in the way',
  'not-stored': 'the contents could not be brought back',
  moved: 'a command moved it there, and it cannot go back',
};

/** Kept work, and work that may be the user's, goes only after they have seen a list of it. */
export function needsConsent({ kept, owner }: TakenHunk): boolean {
  return kept || owner === 'unknown';
}

function hunkLine({ path, line, kept, owner }: TakenHunk): string {
  const notes = [];
  if (kept) notes.push('you kept it');
  if (owner === 'unknown') notes.push('appeared while a command ran, so it may be yours');
  const place = `${printableName(path)}, line ${line}`;
  return notes.length > 0 ? `${place}: ${notes.join('; ')}` : place;
}

/** One line a hunk. Those that need consent come first, so that a long list cannot hide them. */
export function hunkList(taken: TakenHunk[]): string {
  const ordered = taken.toSorted((a, b) => Number(needsConsent(b)) - Number(needsConsent(a)));
  const lines = ordered.slice(0, LISTED_LINES).map(hunkLine);
  const rest = ordered.slice(LISTED_LINES);
  if (rest.length > 0) {
    const paths = [...new Set(rest.map(({ path }) => path))];
    const doubtful = rest.filter(needsConsent).length;
    const doubt = doubtful > 0 ? `, ${doubtful} of them kept or of unknown owner` : '';
    lines.push(`${rest.length} more in ${listed(paths)}${doubt}`);
  }
  return lines.join('\n');
}

/** A sentence for each reason why files stayed as they are. */
export function leftSentences(left: LeftFile[], verb: 'Left' | 'Leaves' = 'Left'): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const paths = left.filter((file) => file.reason === reason).map(({ path }) => path);
    return paths.length > 0 ? [`${verb} ${listed(paths)} alone: ${words}.`] : [];
  });
}

export function undoNotice({ taken, restored, left }: UndoResult): string {
  const done =
    restored.length > 0
      ? `Undid ${counted(taken.length, 'change')} in ${listed(restored)}.`
      : 'Nothing was undone.';
  return [done, ...leftSentences(left)].join(' ');
}

export function goingBackNotice({ turn, restored, left }: UndoResult): string {
  const files = restored.length > 0 ? [`Restored ${listed(restored)}.`] : [];
  return [`The run stands after turn ${turn}.`, ...files, ...leftSentences(left)].join(' ');
}

export function redoNotice(result: UndoResult): string {
  if (result.turn !== undefined) return goingBackNotice(result);
  const { restored, left } = result;
  const done =
    restored.length > 0 ? `Redid the changes in ${listed(restored)}.` : 'Nothing was redone.';
  return [done, ...leftSentences(left)].join(' ');
}

export function unneededNotice({ undone, kept }: UnneededHunks): string {
  const done =
    undone > 0
      ? `Undid ${counted(undone, 'change')} that the proof does not need.`
      : 'Nothing was undone. What you wrote or kept stays, needed or not.';
  if (kept === 0) return done;
  return `${done} Left ${counted(kept, 'change')} that could not go with the rest.`;
}
