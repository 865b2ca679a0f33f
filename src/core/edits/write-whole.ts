import { withEndsOf } from './line-ends';
import { withoutEnd } from './lines';
import { checkLimit } from './refuse';
import { editText, type FileToEdit } from './text-file';

/**
 * A file rewritten as `content`, with the encoding, line ends and final newline that it had.
 * A new file ends with a newline.
 */
export function writeWhole(file: FileToEdit, content: string): Buffer {
  checkLimit(`The new ${file.path}`, content.length, 'fileBytes');
  return editText(file, (old) => {
    if (content === '') return '';
    const ownEnd = content.includes('\r\n') ? '\r\n' : '\n';
    const ended = content.endsWith('\n') ? content : content + ownEnd;
    if (old === '') return ended;
    const endedAsBefore = old.endsWith('\n') ? ended : withoutEnd(ended);
    return withEndsOf(old, endedAsBefore, ownEnd);
  });
}
