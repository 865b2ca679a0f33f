import { Refusal } from '../domain/errors';
import { Document, type Effort } from './document';
import { type Edit, type FileEdit, oldSide } from './edit';
import { locate } from './locate';
import { refusal } from './refuse';
import { spliced } from './splice';

/**
 * All edits are placed in the text as it was. Blocks that do not fit it are tried one after
 * another, since each may build on the last.
 */
export function applyEdits(
  path: string,
  text: string,
  { edits, style }: FileEdit,
  effort: Effort,
): string {
  const apply = (to: string, some: Edit[]): string => {
    const document = new Document(path, to, effort);
    if (style === 'blocks' && to !== '') some.forEach((edit) => checkSearchText(path, edit));
    return spliced(document, locate(document, some, style));
  };
  try {
    return apply(text, edits);
  } catch (error) {
    const mayFitInTurn = error instanceof Refusal && style === 'blocks' && buildsOnEarlier(edits);
    if (!mayFitInTurn) throw error;
  }
  let current = text;
  for (const edit of edits) {
    effort.reread(current.length, path);
    current = apply(current, [edit]);
  }
  return current;
}

function checkSearchText(path: string, edit: Edit): void {
  if (oldSide(edit).length > 0) return;
  throw refusal(
    `${edit.label} has an empty SEARCH part, but ${path} is not empty.`,
    'Put the lines next to the new ones in both parts.',
  );
}

function buildsOnEarlier(edits: Edit[]): boolean {
  const changed = new Set<string>();
  for (const edit of edits) {
    if (oldSide(edit).some((line) => changed.has(line.trim()))) return true;
    for (const { kind, text } of edit.lines) {
      if (kind !== 'context') changed.add(text.trim());
    }
  }
  return false;
}
