// One file's change in git's own format, which is exact: line ends, modes, links and any bytes.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import type { FileVersion } from '../domain/files';
import { NO_FILE } from './file-names';
import { sameBytes } from './pending-files';
import { formatHunks } from './unified-patch';

export interface PatchSide {
  mode: FileVersion['mode'];
  bytes: Buffer;
}

const GIT_MODES: Record<FileVersion['mode'], string> = {
  file: '100644',
  executable: '100755',
  link: '120000',
};
const NO_BLOB = '0'.repeat(40);
const NO_BYTES = Buffer.alloc(0);
const NEEDS_ESCAPE = /["\\\p{Cc}]/gu;
const BASE_85 =
  '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
/** A line of a binary patch starts with the letter for its number of bytes. */
const LINE_LENGTHS = BASE_85.slice(10, 62);

/** Empty if nothing changed. Null means that there is no such file. */
export async function gitPatch(
  path: string,
  before: PatchSide | null,
  after: PatchSide | null,
): Promise<string> {
  const isSameContent = sameBytes(before?.bytes ?? null, after?.bytes ?? null);
  if (isSameContent && before?.mode === after?.mode) return '';
  if (before && after && (before.mode === 'link') !== (after.mode === 'link')) {
    return (await gitPatch(path, before, null)) + (await gitPatch(path, null, after));
  }
  const names = `diff --git ${quotedName(`a/${path}`)} ${quotedName(`b/${path}`)}\n`;
  const header = names + modeLines(before, after);
  if (isSameContent) return header;
  const index = `index ${blobId(before)}..${blobId(after)}\n`;
  return header + index + (await bodyOf(path, before, after));
}

function modeLines(before: PatchSide | null, after: PatchSide | null): string {
  const oldMode = before && GIT_MODES[before.mode];
  const newMode = after && GIT_MODES[after.mode];
  if (oldMode === newMode) return '';
  if (!oldMode) return `new file mode ${newMode}\n`;
  if (!newMode) return `deleted file mode ${oldMode}\n`;
  return `old mode ${oldMode}\nnew mode ${newMode}\n`;
}

function blobId(side: PatchSide | null): string {
  if (!side) return NO_BLOB;
  return createHash('sha1').update(`blob ${side.bytes.length}\0`).update(side.bytes).digest('hex');
}

async function bodyOf(
  path: string,
  before: PatchSide | null,
  after: PatchSide | null,
): Promise<string> {
  const oldBytes = before?.bytes ?? NO_BYTES;
  const newBytes = after?.bytes ?? NO_BYTES;
  // Text in another encoding goes as binary, so that the patch survives being handled as UTF-8.
  if ([oldBytes, newBytes].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) {
    return `GIT binary patch\n${await binaryLiteral(newBytes)}${await binaryLiteral(oldBytes)}`;
  }
  const hunks = formatHunks(oldBytes.toString(), newBytes.toString());
  if (hunks === '') return '';
  // The tab shows where a name with a space ends.
  const end = path.includes(' ') ? '\t' : '';
  const oldName = before ? quotedName(`a/${path}`) + end : NO_FILE;
  const newName = after ? quotedName(`b/${path}`) + end : NO_FILE;
  return `--- ${oldName}\n+++ ${newName}\n${hunks}`;
}

function quotedName(name: string): string {
  const escaped = name.replace(NEEDS_ESCAPE, (character) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  return escaped === name ? name : `"${escaped}"`;
}

async function binaryLiteral(bytes: Buffer): Promise<string> {
  const packed = await promisify(deflate)(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += LINE_LENGTHS.length) {
    const part = packed.subarray(start, start + LINE_LENGTHS.length);
    lines.push(LINE_LENGTHS.charAt(part.length - 1) + inBase85(part));
  }
  return `${lines.join('\n')}\n\n`;
}

/** Five digits for each four bytes. The last four are filled up with zeros. */
function inBase85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let text = '';
  for (let start = 0; start < padded.length; start += 4) {
    const value = padded.readUInt32BE(start);
    for (let power = 4; power >= 0; power--) {
      text += BASE_85.charAt(Math.floor(value / 85 ** power) % 85);
    }
  }
  return text;
}
