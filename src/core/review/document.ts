// A version of a file as a list of lines, so that one diff covers its text, its mode and whether it
// exists. A line holds one byte a character, which makes every undo exact in any encoding.
import { isUtf8 } from 'node:buffer';
import { Refusal } from '../domain/errors';
import type { FileVersion } from '../domain/files';
import { decodeText, encodeLike, encodingOf } from '../edits';
import { endOf, splitLines } from '../edits/lines';
import type { ReviewWorkspace } from './context';

/** A header alone, or for text: a header, the divider, and the lines. */
export type Document = readonly string[];

export interface FileOnDisk {
  version: FileVersion | null;
  document: Document;
}

export type Contents =
  | { type: 'missing' }
  | { type: 'opaque'; version: FileVersion }
  | { type: 'text'; mode: FileVersion['mode']; bytes: Buffer };

/** It is no byte, so no line of a file starts with it. */
const MARK = '◆';
/** Keeps a change of mode apart from a change of the first line. */
const DIVIDER = `${MARK}divider`;
const MISSING: Document = [`${MARK}missing`];
/** The index of a text's first line. */
export const FIRST_LINE = 2;

export async function loadDocument(
  workspace: ReviewWorkspace,
  version: FileVersion | null,
): Promise<Document> {
  if (!version) return MISSING;
  const bytes = await workspace.load(version.hash).catch(undefinedIfRefused);
  return documentOf(version, bytes);
}

export async function readDocument(workspace: ReviewWorkspace, path: string): Promise<FileOnDisk> {
  const file = await workspace.read(path).catch(undefinedIfRefused);
  const version = file ? file.version : await workspace.versionOnDisk(path);
  return { version, document: version ? documentOf(version, file?.bytes) : MISSING };
}

export function undefinedIfRefused(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}

function documentOf({ hash, mode }: FileVersion, bytes: Buffer | undefined): Document {
  const opaque = [`${MARK}opaque ${mode} ${hash}`];
  const encoding = bytes && mode !== 'link' ? encodingOf(bytes) : undefined;
  if (!bytes || !encoding) return opaque;

  // UTF-16 is held as UTF-8, in which a line ends with one byte.
  const body = encoding.isWide
    ? Buffer.from(decodeText(bytes) ?? '')
    : bytes.subarray(encoding.bom.length);
  if (encoding.isWide && !encodeLike(bytes, body.toString()).equals(bytes)) return opaque;
  const header = `${MARK}text ${mode} ${encoding.bom.toString('hex')}`;
  return [header, DIVIDER, ...splitLines(body.toString('latin1'))];
}

export function typeOf(document: Document): Contents['type'] | undefined {
  return (['missing', 'opaque', 'text'] as const).find((type) =>
    document[0]?.startsWith(MARK + type),
  );
}

export function isTextLine(line: string): boolean {
  return !line.startsWith(MARK);
}

export function contentsAs(version: FileVersion | null): Contents {
  return version ? { type: 'opaque', version } : { type: 'missing' };
}

/** Undefined if no file can be so, such as a missing one that has lines. */
export function contentsOf(document: Document): Contents | undefined {
  const [, modeName, detail = ''] = document[0]?.split(' ') ?? [];
  const mode = modeName as FileVersion['mode'];
  const type = typeOf(document);
  if (type === 'text') {
    const lines = document.slice(FIRST_LINE);
    if (document[1] !== DIVIDER || !lines.every(isTextLine)) return undefined;
    const bytes = bytesOf(Buffer.from(detail, 'hex'), lines);
    return bytes && { type, mode, bytes };
  }
  if (document.length !== 1) return undefined;
  return type === 'opaque' ? { type, version: { hash: detail, mode } } : { type: 'missing' };
}

function bytesOf(bom: Buffer, lines: string[]): Buffer | undefined {
  const body = Buffer.from(withLineEnds(lines).join(''), 'latin1');
  if (!encodingOf(bom)?.isWide) return Buffer.concat([bom, body]);
  return isUtf8(body) ? encodeLike(bom, body.toString()) : undefined;
}

/** A line that was the last may have no end, and must not run into one that now follows it. */
function withLineEnds(lines: string[]): string[] {
  const lineEnd = endOf(lines.find(endOf)) || '\n';
  const last = lines.length - 1;
  return lines.map((line, index) => (index === last || endOf(line) ? line : line + lineEnd));
}
