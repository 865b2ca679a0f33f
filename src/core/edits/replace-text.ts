import { Document } from './document';
import { editBetween, oldSide } from './edit';
import { LISTED_MATCHES, notFound, severalMatches } from './explain';
import { withEndsOf } from './line-ends';
import { bareLines, isBlank, withLf, withoutBom } from './lines';
import { byWhitespace, matchesOf } from './match';
import { occurrences, withoutOverlaps } from './occurrences';
import { checkLimit, refusal } from './refuse';
import { spliced } from './splice';
import { editText, type FileToEdit } from './text-file';

const LABEL = 'old_text';
const PICK_ONE = 'Add nearby lines to old_text until only one place matches, or set replace_all.';

export interface Replacement {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

interface Replaced {
  text: string;
  places: number;
}

/**
 * Replaces text that matches exactly but for its line ends, or else whole lines that match but for
 * the whitespace around them.
 */
export function replaceText(
  file: FileToEdit,
  replacement: Replacement,
): { bytes: Buffer; places: number } {
  const { path } = file;
  const size = Buffer.byteLength(replacement.oldText) + Buffer.byteLength(replacement.newText);
  checkLimit('The edit', size, 'diffBytes');
  let places = 0;
  const bytes = editText(file, (text) => {
    const wanted = normalised(replacement, text);
    checkIsChange(wanted);
    const result =
      replaceExactly(path, text, wanted) ?? replaceLines(new Document(path, text), wanted);
    places = result.places;
    if (result.text !== text) return result.text;
    throw refusal(
      `The new text is already in ${path}, so the edit changes nothing.`,
      'Go on to the next step.',
    );
  });
  return { bytes, places };
}

/** With LF line ends, and without a BOM that the decoded text does not show. */
function normalised(
  { oldText, newText, replaceAll = false }: Replacement,
  text: string,
): Required<Replacement> {
  const hasHiddenBom = oldText.startsWith('\ufeff') && !text.includes('\ufeff');
  const clean = (part: string): string => withLf(hasHiddenBom ? withoutBom(part) : part);
  return { oldText: clean(oldText), newText: clean(newText), replaceAll };
}

function checkIsChange({ oldText, newText }: Replacement): void {
  if (oldText === '') {
    throw refusal(
      'old_text is empty.',
      'Give the text to replace, or write the whole file with write_file.',
    );
  }
  if (oldText === newText) {
    throw refusal('old_text and new_text are the same.', 'Put the changed text in new_text.');
  }
}

function replaceExactly(
  path: string,
  text: string,
  { oldText, newText, replaceAll }: Required<Replacement>,
): Replaced | undefined {
  const plain = withLf(text);
  const starts = replaceAll
    ? withoutOverlaps(occurrences(plain, oldText), oldText.length)
    : occurrences(plain, oldText, LISTED_MATCHES + 1);
  if (starts.length === 0) return undefined;
  if (starts.length > 1 && !replaceAll) {
    throw severalMatches(path, LABEL, lineNumbersAt(plain, starts), PICK_ONE);
  }
  const growth = starts.length * (newText.length - oldText.length);
  checkLimit(`The new ${path}`, plain.length + growth, 'fileBytes');

  const inText = offsetMapper(text);
  const endAt = lineEndFinder(text);
  const spansLines = newText.includes('\n');
  let next = 0;
  const parts = starts.map((start) => {
    const from = inText(start);
    const kept = text.slice(next, from);
    next = inText(start + oldText.length);
    if (!spansLines) return kept + newText;
    return kept + withEndsOf(text.slice(from, next), newText, endAt(from));
  });
  return { text: parts.join('') + text.slice(next), places: starts.length };
}

function replaceLines(
  document: Document,
  { oldText, newText, replaceAll }: Required<Replacement>,
): Replaced {
  const written = editBetween(LABEL, bareLines(oldText), bareLines(newText));
  if (isBlank(oldText)) throw notFound(document, written);
  const found = matchesOf(document, written);
  const { edit, starts } = byWhitespace(document, [found])[0] ?? found;
  if (starts.length > 1 && !replaceAll) {
    const lineNumbers = starts.map((index) => index + 1);
    throw severalMatches(document.path, LABEL, lineNumbers, PICK_ONE);
  }
  const placed = withoutOverlaps(starts, oldSide(edit).length).map((start) => ({ edit, start }));
  checkLimit(`The new ${document.path}`, placed.length * newText.length, 'fileBytes');
  return { text: spliced(document, placed), places: placed.length };
}

function lineNumbersAt(text: string, offsets: number[]): number[] {
  let line = 1;
  let newline = text.indexOf('\n');
  return offsets.map((offset) => {
    while (newline >= 0 && newline < offset) {
      line++;
      newline = text.indexOf('\n', newline + 1);
    }
    return line;
  });
}

/** Turns rising offsets in `withLf(text)` into offsets in `text`. */
function offsetMapper(text: string): (offset: number) => number {
  let dropped = 0;
  let crlf = text.indexOf('\r\n');
  return (offset) => {
    while (crlf >= 0 && crlf < offset + dropped) {
      dropped++;
      crlf = text.indexOf('\r\n', crlf + 2);
    }
    return offset + dropped;
  };
}

/** Gives the line end at rising offsets. A last line with none goes by the one before it. */
function lineEndFinder(text: string): (offset: number) => string {
  const last = text.lastIndexOf('\n');
  let newline = -1;
  return (offset) => {
    if (newline < offset) newline = offset > last ? last : text.indexOf('\n', offset);
    return text[newline - 1] === '\r' ? '\r\n' : '\n';
  };
}
