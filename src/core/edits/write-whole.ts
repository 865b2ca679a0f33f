import { withEndsOf } from './line-ends';
import { withoutBom, withoutEnd } from './lines';
import { checkLimit } from './refuse';
import { editText } from './text-file';

/** The bytes of a file rewritten as `content`, with the encoding, line ends and final newline that it had. A new file ends with a newline. */
export function writeWhole(path: string, bytes: Buffer | null, content: string): Buffer {
  checkLimit(`The new ${path}`, content.length, 'fileBytes');
  return editText(path, bytes, (old) => {
    const text = bytes ? withoutBom(content) : content;
    if (text === '') return '';
    const ownEnd = text.includes('\r\n') ? '\r\n' : '\n';
    const ended = text.endsWith('\n') ? text : text + ownEnd;
    if (old === '') return ended;
    return withEndsOf(old, old.endsWith('\n') ? ended : withoutEnd(ended), ownEnd);
  });
}
