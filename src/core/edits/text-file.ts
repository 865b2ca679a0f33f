import { decodeAs, encodeAs, encodingOf, PLAIN_UTF8 } from './encoding';
import { withoutBom } from './lines';
import { findPlaceholder } from './placeholders';
import { checkLimit, refusal, shorten } from './refuse';

const DAMAGE = [
  { character: '\ufffd', name: 'U+FFFD, the mark of a character lost in decoding' },
  { character: '\0', name: 'a NUL character, which makes a file binary' },
];

/** Every edit passes through here: it sees decoded text, and its result is checked and encoded as the file was. */
export function editText(
  path: string,
  bytes: Buffer | null,
  edit: (text: string) => string,
): Buffer {
  checkLimit(path, bytes?.length ?? 0, 'fileBytes');
  const encoding = bytes ? encodingOf(bytes) : PLAIN_UTF8;
  if (!encoding)
    throw refusal(`${path} is a binary file, not text.`, 'Leave it as it is, or ask the user.');
  const before = bytes ? decodeAs(encoding, bytes) : '';
  const edited = edit(before);
  // The BOM is put back by the encoder, so one that the edit brings would be a second.
  const after =
    encoding.bom.length > 0 && before === withoutBom(before) ? withoutBom(edited) : edited;
  checkLimit(`The new ${path}`, after.length, 'fileBytes');
  checkNewText(path, before, after);
  const encoded = encodeAs(encoding, after, path);
  checkLimit(`The new ${path}`, encoded.length, 'fileBytes');
  return encoded;
}

function checkNewText(path: string, before: string, after: string): void {
  const damage = DAMAGE.find(
    ({ character }) => after.includes(character) && !before.includes(character),
  );
  if (damage)
    throw refusal(
      `The new text for ${path} holds ${damage.name}.`,
      'Write the character that you mean, or an escape sequence.',
    );
  // A document that only grows may show abridged code as an example.
  if (/\.(?:mdx?|rst)$/i.test(path) && after.length >= before.length) return;
  const placeholder = findPlaceholder(before, after);
  if (placeholder === undefined) return;
  throw refusal(
    `The new text for ${path} has a placeholder where code should be: ${shorten(placeholder)}`,
    'Write the code out in full, or edit only the lines that change.',
  );
}
