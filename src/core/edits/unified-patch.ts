import { decodeText, readable } from './encoding';
import { NO_FILE } from './file-names';
import { type Difference, differences } from './hunks';
import { splitLines } from './lines';
import { sameBytes } from './pending-files';

const CONTEXT = 3;

/** A change for people to read, or nothing. Null means that there is no such file. */
export function unifiedPatch(
  path: string,
  before: Buffer | null,
  after: Buffer | null,
  encoding?: string,
): string {
  if (sameBytes(before, after)) return '';
  const oldText = before ? decodeText(before, encoding) : '';
  const newText = after ? decodeText(after, encoding) : '';
  if (oldText === undefined || newText === undefined) {
    return `Binary file ${quoted(path)} was ${whatHappened(before, after)}\n`;
  }
  if (before && after && oldText === newText) {
    return `The encoding of ${quoted(path)} was changed\n`;
  }
  const oldName = before ? quoted(`a/${path}`) : NO_FILE;
  const newName = after ? quoted(`b/${path}`) : NO_FILE;
  return readable(`--- ${oldName}\n+++ ${newName}\n${formatHunks(oldText, newText)}`);
}

export function formatHunks(oldText: string, newText: string): string {
  const oldLines = splitLines(oldText);
  const newLines = splitLines(newText);
  const groups = groupNearby(differences(oldLines, newLines));
  return groups.map((group) => formatHunk(group, oldLines, newLines)).join('');
}

function whatHappened(before: Buffer | null, after: Buffer | null): string {
  if (!before) return 'added';
  return after ? 'changed' : 'deleted';
}

function quoted(name: string): string {
  return /["\\\t\r\n]/.test(name) ? JSON.stringify(name) : name;
}

function groupNearby(changes: Difference[]): Difference[][] {
  const groups: Difference[][] = [];
  for (const change of changes) {
    const group = groups.at(-1);
    const linesBetween = change.oldFrom - (group?.at(-1)?.oldTo ?? 0);
    if (group && linesBetween <= 2 * CONTEXT) group.push(change);
    else groups.push([change]);
  }
  return groups;
}

function formatHunk(group: Difference[], oldLines: string[], newLines: string[]): string {
  const { oldFrom: firstOld = 0, newFrom: firstNew = 0 } = group[0] ?? {};
  const { oldTo: lastOld = 0, newTo: lastNew = 0 } = group.at(-1) ?? {};
  const leading = Math.min(CONTEXT, firstOld);
  const trailing = Math.min(CONTEXT, oldLines.length - lastOld);
  let body = '';
  let next = firstOld - leading;
  for (const { oldFrom, oldTo, newFrom, newTo } of group) {
    body += marked(' ', oldLines.slice(next, oldFrom));
    body += marked('-', oldLines.slice(oldFrom, oldTo));
    body += marked('+', newLines.slice(newFrom, newTo));
    next = oldTo;
  }
  body += marked(' ', oldLines.slice(next, next + trailing));
  const oldSpan = span(firstOld - leading, lastOld + trailing);
  const newSpan = span(firstNew - leading, lastNew + trailing);
  return `@@ -${oldSpan} +${newSpan} @@\n${body}`;
}

function span(from: number, to: number): string {
  return `${to > from ? from + 1 : from},${to - from}`;
}

function marked(mark: string, lines: string[]): string {
  return lines
    .map((line) =>
      line.endsWith('\n') ? mark + line : `${mark}${line}\n\\ No newline at end of file\n`,
    )
    .join('');
}
