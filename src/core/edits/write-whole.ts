import { withEndsOf } from './line-ends';
import { withoutEnd } from './lines';
import { checkLimit } from './refuse';
import { editText } from './text-file';

/** A file rewritten as `content`, with the encoding, line ends and final newline that it had. A new file ends with a newline. */
export function writeWhole(path: string, bytes: Buffer | null, content: string): Buffer {
  checkLimit(`The new ${path}`, content.length, 'fileBytes');
  return editText(path, bytes, (old) => {
    if (content === '') return '';
    const ownEnd = content.includes('\r\n') ? '\r\n' : '\n';
    const ended = content.endsWith('\n') ? content : content + ownEnd;
    if (old === '') return ended;
    return withEndsOf(old, old.endsWith('\n') ? ended : withoutEnd(ended), ownEnd);
  });
}
