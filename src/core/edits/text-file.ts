import { spliceAscii } from './ascii-edits';
import {
  decodeAs,
  describeCharacter,
  encodeAs,
  encodingOf,
  hasUndecodedBytes,
  readable,
} from './encoding';
import { checkNoLineNumbers } from './line-numbers';
import { withoutBom } from './lines';
import { occurrences } from './occurrences';
import { findPlaceholder } from './placeholders';
import { checkLimit, refusal, shorten } from './refuse';

const DOCUMENT = /\.(?:mdx?|rst)$/i;
const WRITE_WHAT_YOU_MEAN = 'Write the character that you mean, or an escape sequence.';

export interface FileToEdit {
  path: string;
  /** Null if there is no such file yet. */
  bytes: Buffer | null;
  /** The encoding that the editor or `--encoding` names for it. */
  encoding?: string;
}

/** Every edit passes through here. It sees text, which is then checked and encoded as it was. */
export function editText(file: FileToEdit, edit: (text: string) => string): Buffer {
  const { path } = file;
  const bytes = file.bytes ?? Buffer.alloc(0);
  checkLimit(path, bytes.length, 'fileBytes');
  const encoding = encodingOf(bytes, file.encoding);
  if (!encoding) {
    throw refusal(`${path} is a binary file, not text.`, 'Leave it as it is, or ask the user.');
  }
  const before = decodeAs(encoding, bytes);
  const shown = readable(before);

  let edited = edit(shown);
  // The encoder puts the BOM back, so one that the edit brings would be a second.
  if (encoding.bom.length > 0 && shown === withoutBom(shown)) edited = withoutBom(edited);
  checkLimit(`The new ${path}`, edited.length, 'fileBytes');
  checkNoLineNumbers(path, shown, edited);
  const after = hasUndecodedBytes(before) ? spliceAscii(path, before, edited) : edited;
  checkCharacters(path, shown, edited);
  checkNoPlaceholder(path, shown, edited);

  const encoded = encodeAs(encoding, after, path);
  checkLimit(`The new ${path}`, encoded.length, 'fileBytes');
  return encoded;
}

function checkCharacters(path: string, before: string, after: string): void {
  const refuse = (what: string): never => {
    throw refusal(`The new text for ${path} holds ${what}.`, WRITE_WHAT_YOU_MEAN);
  };
  if (occurrences(after, '\ufffd').length > occurrences(before, '\ufffd').length) {
    refuse('U+FFFD, the mark of a character lost in decoding');
  }
  if (after.includes('\0') && !before.includes('\0')) {
    refuse('a NUL character, which makes a file binary');
  }
  const halfAPair = /\p{Surrogate}/u.exec(after)?.[0];
  if (halfAPair) refuse(`${describeCharacter(halfAPair)}, which is half of a character`);
}

function checkNoPlaceholder(path: string, before: string, after: string): void {
  // A document that only grows may show abridged code as an example.
  if (DOCUMENT.test(path) && after.length >= before.length) return;
  const placeholder = findPlaceholder(before, after);
  if (placeholder === undefined) return;
  throw refusal(
    `The new text for ${path} has a placeholder where code should be: ${shorten(placeholder)}`,
    'Write the code out in full, or edit only the lines that change.',
  );
}
