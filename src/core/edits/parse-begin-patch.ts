import type { Edit, FileEdit } from './edit';
import { headerName } from './file-names';
import { type HunkHeader, parseHunk, parseHunkHeader } from './parse-hunk';
import { refusal, shorten } from './refuse';

export const PATCH_MARK = /^\*\*\* ?(?:Begin Patch|(?:Add|Update|Delete) File:)/i;
const FILE_MARK = /^\*\*\* ?(Add|Update|Delete) File:(.*)$/is;
const MOVE_MARK = /^\*\*\* ?Move to:(.*)$/is;
const END_OF_FILE = /^\*\*\* ?End of File\s*$/i;
const END_OF_PATCH = /^\*\*\* ?End Patch/i;

interface Chunk {
  headers: HunkHeader[];
  body: string[];
  atEndOfFile?: boolean;
}

export function parseBeginPatch(lines: string[]): FileEdit[] {
  const sections: { mark: RegExpExecArray; body: string[] }[] = [];
  let body: string[] | undefined;
  for (const line of lines) {
    const mark = FILE_MARK.exec(line);
    if (mark) sections.push({ mark, body: (body = []) });
    else if (END_OF_PATCH.test(line)) body = undefined;
    else if (body) body.push(line);
    else if (line.startsWith('@@'))
      throw refusal(
        'The patch has a hunk outside any file.',
        'Put "*** Update File: path" above it.',
      );
  }
  let count = 0;
  const nextLabel = (): string => `Hunk ${++count}`;
  return sections.map(({ mark: [, verb = '', name = ''], body: own }) =>
    parseSection(verb.toLowerCase(), headerName(name), own, nextLabel),
  );
}

function parseSection(
  verb: string,
  name: string,
  body: string[],
  nextLabel: () => string,
): FileEdit {
  const file: FileEdit = {
    action: 'update',
    names: name === '' ? [] : [name],
    edits: [],
    style: 'hunks',
  };
  if (verb === 'delete') return { ...file, action: 'delete' };
  if (verb === 'add') {
    const isUnmarked = !body.some((line) => line.startsWith('+'));
    const content = body.filter(
      (line, index) => !END_OF_FILE.test(line) && !(index === 0 && line.startsWith('@@')),
    );
    return {
      ...file,
      action: 'add',
      edits: [parseHunk(nextLabel(), {}, isUnmarked ? content.map((line) => `+${line}`) : content)],
    };
  }
  const moveTo = MOVE_MARK.exec(body[0] ?? '')?.[1];
  const edits = splitChunks(moveTo === undefined ? body : body.slice(1)).map((chunk) =>
    editOf(chunk, nextLabel()),
  );
  if (edits.length === 0 && moveTo === undefined) {
    throw refusal(
      `The patch has no change for ${shorten(name)}.`,
      'Mark each line under @@ with a space, - or +.',
    );
  }
  return { ...file, moveTo: moveTo === undefined ? undefined : headerName(moveTo), edits };
}

function splitChunks(body: string[]): Chunk[] {
  let chunk: Chunk = { headers: [], body: [] };
  const chunks = [chunk];
  const hasFileHeader =
    body[0]?.startsWith('--- ') && body[1]?.startsWith('+++ ') && body[2]?.startsWith('@@');
  for (const line of body.slice(hasFileHeader ? 2 : 0)) {
    if (END_OF_FILE.test(line)) {
      chunk.atEndOfFile = true;
      chunks.push((chunk = { headers: [], body: [] }));
    } else if (line.startsWith('@@')) {
      // Several @@ lines in a row narrow the place down, as a class and then its method do.
      if (chunk.body.length > 0) chunks.push((chunk = { headers: [], body: [] }));
      chunk.headers.push(parseHunkHeader(line));
    } else {
      chunk.body.push(line);
    }
  }
  return chunks.filter((one) => one.body.some((line) => line !== '' && !line.startsWith('```')));
}

function editOf({ headers, body, atEndOfFile }: Chunk, label: string): Edit {
  const numbered = headers.find(({ oldStart }) => oldStart !== undefined);
  const anchors = headers.flatMap(({ oldStart, heading }) =>
    oldStart === undefined && heading ? [heading] : [],
  );
  return { ...parseHunk(label, numbered ?? {}, body), anchors, atEndOfFile };
}
