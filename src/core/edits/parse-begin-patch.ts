import type { Edit, FileEdit } from './edit';
import { headerName } from './file-names';
import { type HunkHeader, hunkLabels, parseHunk, parseHunkHeader } from './parse-hunk';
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

/** What the patch says about one file. */
interface Section {
  verb: string;
  name: string;
  body: string[];
}

export function parseBeginPatch(lines: string[]): FileEdit[] {
  const nextLabel = hunkLabels();
  return splitSections(lines).map((section) => parseSection(section, nextLabel));
}

function splitSections(lines: string[]): Section[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  for (const line of lines) {
    const [mark, verb = '', name = ''] = FILE_MARK.exec(line) ?? [];
    if (mark) {
      open = { verb: verb.toLowerCase(), name: headerName(name), body: [] };
      sections.push(open);
    } else if (END_OF_PATCH.test(line)) {
      open = undefined;
    } else if (open) {
      open.body.push(line);
    } else if (line.startsWith('@@')) {
      throw refusal(
        'The patch has a hunk outside any file.',
        'Put "*** Update File: path" above it.',
      );
    }
  }
  return sections;
}

function parseSection({ verb, name, body }: Section, nextLabel: () => string): FileEdit {
  const names = name === '' ? [] : [name];
  const file: FileEdit = { action: 'update', names, edits: [], style: 'hunks' };
  if (verb === 'delete') return { ...file, action: 'delete' };
  if (verb === 'add') {
    return { ...file, action: 'add', edits: [parseHunk(nextLabel(), {}, addedLines(body))] };
  }
  const editsIn = (lines: string[]): Edit[] =>
    splitChunks(lines).map((chunk) => editOf(chunk, nextLabel()));
  const moveTo = MOVE_MARK.exec(body[0] ?? '')?.[1];
  if (moveTo !== undefined) {
    return { ...file, moveTo: headerName(moveTo), edits: editsIn(body.slice(1)) };
  }
  const edits = editsIn(body);
  if (edits.length > 0) return { ...file, edits };
  throw refusal(
    `The patch has no change for ${shorten(name)}.`,
    'Mark each line under @@ with a space, - or +.',
  );
}

/** The lines of a new file. If none has a +, each gets one. */
function addedLines(body: string[]): string[] {
  const afterHeader = body[0]?.startsWith('@@') ? body.slice(1) : body;
  const content = afterHeader.filter((line) => !END_OF_FILE.test(line));
  const isMarked = content.some((line) => line.startsWith('+'));
  return isMarked ? content : content.map((line) => `+${line}`);
}

function splitChunks(body: string[]): Chunk[] {
  const chunks: Chunk[] = [];
  const startChunk = (): Chunk => {
    const started: Chunk = { headers: [], body: [] };
    chunks.push(started);
    return started;
  };
  let chunk = startChunk();
  for (const line of withoutFileHeader(body)) {
    if (END_OF_FILE.test(line)) {
      chunk.atEndOfFile = true;
      chunk = startChunk();
    } else if (line.startsWith('@@')) {
      // Several @@ lines in a row narrow the place down, as a class and then its method do.
      if (chunk.body.length > 0) chunk = startChunk();
      chunk.headers.push(parseHunkHeader(line));
    } else {
      chunk.body.push(line);
    }
  }
  return chunks.filter(hasContent);
}

/** Models add the header of a unified diff. */
function withoutFileHeader(body: string[]): string[] {
  const [first = '', second = '', third = ''] = body;
  const hasHeader = first.startsWith('--- ') && second.startsWith('+++ ') && third.startsWith('@@');
  return hasHeader ? body.slice(2) : body;
}

function hasContent({ body }: Chunk): boolean {
  return body.some((line) => line !== '' && !line.startsWith('```'));
}

function editOf({ headers, body, atEndOfFile }: Chunk, label: string): Edit {
  const numbered = headers.find(({ oldStart }) => oldStart !== undefined);
  const anchors = headers.flatMap(({ oldStart, heading }) =>
    oldStart === undefined && heading ? [heading] : [],
  );
  return { ...parseHunk(label, numbered ?? {}, body), anchors, atEndOfFile };
}
