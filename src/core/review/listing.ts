// The hunks of a run as people see them: decoded, and with line numbers.
import type { FileUnderReview, ReviewHunk } from '../domain/review';
import { decodeText, readable } from '../edits';
import { splitLines, withoutEnd } from '../edits/lines';
import type { ReviewContext } from './context';
import { contentsOf, type Document, FIRST_LINE, isTextLine, typeOf } from './document';
import { followEdit } from './follow-edit';
import { traceFile } from './replay';
import { pathsUnderReview } from './selection';
import { holdsUsersWork, isPresent, linesWithout, type Trace, type TracedHunk } from './trace';

/** The legacy encoding that the user named for a file, if any. */
type EncodingOf = (path: string) => string | undefined;

export async function listFiles(
  run: ReviewContext,
  encodingOf: EncodingOf,
): Promise<FileUnderReview[]> {
  const { state } = run.log;
  const files: FileUnderReview[] = [];
  for (const path of pathsUnderReview(state)) {
    const trace = await traceFile(run, path);
    const present = trace.hunks.filter(isPresent);
    if (present.length === 0) continue;
    const encoding = encodingOf(path);
    const pending = present.filter(({ kept }) => !kept);
    const baseline = linesWithout(trace.document, pending);
    const leftover = (state.histories.get(path) ?? []).every(
      (entry) => entry.type !== 'changed' || !entry.event.changes.includes(entry.change),
    );
    files.push({
      path,
      kind: kindOf(trace.document, baseline),
      text: textOf(trace.document, encoding),
      baseline: textOf(baseline, encoding),
      leftover,
      hunks: present.map((hunk) => ({
        ...describe(trace, hunk),
        oldLines: decodeLines(hunk.oldLines, encoding),
        newLines: decodeLines(trace.document.slice(hunk.from, hunk.to), encoding),
      })),
    });
  }
  return files;
}

/** An editor evens out line ends and shows undecoded bytes as U+FFFD, so both are overlooked. */
export async function hunksInBuffer(
  run: ReviewContext,
  path: string,
  text: string,
  encoding: string | undefined,
): Promise<ReviewHunk[]> {
  if (!pathsUnderReview(run.log.state).includes(path)) return [];
  const onDisk = await traceFile(run, path);
  if (typeOf(onDisk.document) !== 'text') return [];
  const asShown = (document: Document): Document =>
    document.map((line) => (isTextLine(line) ? withoutEnd(decodeLine(line, encoding)) : line));
  const shown = {
    document: asShown(onDisk.document),
    hunks: onDisk.hunks.map((hunk) => ({
      ...hunk,
      oldLines: asShown(hunk.oldLines),
      newLines: asShown(hunk.newLines),
    })),
  };
  const header = onDisk.document.slice(0, FIRST_LINE);
  const lines = [...header, ...splitLines(text)];
  const inBuffer = followEdit(shown, lines.map(withoutEnd));
  const oldLines = new Map(onDisk.hunks.map((hunk) => [hunk.id, hunk.oldLines]));
  return inBuffer.hunks.filter(isPresent).map((hunk) => ({
    ...describe(inBuffer, hunk),
    oldLines: decodeLines(oldLines.get(hunk.id) ?? [], encoding),
    newLines: lines.slice(Math.max(hunk.from, FIRST_LINE), hunk.to),
  }));
}

export function lineOf({ from }: TracedHunk): number {
  return Math.max(from, FIRST_LINE) - FIRST_LINE + 1;
}

function describe(trace: Trace, hunk: TracedHunk): Omit<ReviewHunk, 'oldLines' | 'newLines'> {
  const whole = hunk.from < FIRST_LINE;
  // A file that the run made cannot go while it holds lines of the user's.
  const leavesNoFile = whole && !contentsOf(linesWithout(trace.document, [hunk]));
  const earlier = trace.hunks.slice(0, trace.hunks.indexOf(hunk));
  let growth = 0;
  for (const { from, to, oldLines } of earlier.filter((one) => isPresent(one) && !one.kept)) {
    growth += to - from - oldLines.length;
  }
  return {
    id: hunk.id,
    owner: hunk.owner,
    decision: hunk.kept ? 'kept' : 'pending',
    conflict: holdsUsersWork(hunk) || leavesNoFile,
    whole,
    oldStart: Math.max(1, lineOf(hunk) - growth),
    newStart: lineOf(hunk),
  };
}

function kindOf(present: Document, baseline: Document): FileUnderReview['kind'] {
  if (typeOf(present) === 'opaque' || typeOf(baseline) === 'opaque') return 'opaque';
  if (typeOf(present) === 'missing') return 'deleted';
  return typeOf(baseline) === 'missing' ? 'created' : 'edited';
}

function textOf(document: Document, encoding: string | undefined): string | null {
  const contents = contentsOf(document);
  if (contents?.type !== 'text') return null;
  return readable(decodeText(contents.bytes, encoding) ?? '');
}

function decodeLines(lines: Document, encoding: string | undefined): string[] {
  return lines.filter(isTextLine).map((line) => decodeLine(line, encoding));
}

function decodeLine(line: string, encoding: string | undefined): string {
  return readable(decodeText(Buffer.from(line, 'latin1'), encoding) ?? line);
}
