import type { FileEdit } from './edit';
import { bareLines, indentOf, withoutBom } from './lines';
import { parseBeginPatch, PATCH_MARK } from './parse-begin-patch';
import { parseSearchReplace, SEARCH_MARK } from './parse-search-replace';
import { parseUnified } from './parse-unified';
import { refusal } from './refuse';

const FORMATS = [
  { mark: PATCH_MARK, parse: parseBeginPatch },
  { mark: SEARCH_MARK, parse: parseSearchReplace },
  { mark: /^(?:@@|diff --git )/, parse: parseUnified },
];

/** The first mark decides the format, since the text being edited may hold the marks of another. */
export function parseDiff(diff: string): FileEdit[] {
  const lines = unindented(bareLines(withoutBom(diff)));
  const firstMark = lines.find(formatOf) ?? '';
  const parse = formatOf(firstMark)?.parse ?? parseUnified;
  const files = parse(lines);
  if (files.length > 0) return files;
  throw refusal(
    'The diff holds no change.',
    'Send a unified diff, SEARCH/REPLACE blocks or a "*** Begin Patch" patch, with real line breaks.',
  );
}

function formatOf(line: string): (typeof FORMATS)[number] | undefined {
  return FORMATS.find(({ mark }) => mark.test(line));
}

/** A diff inside a Markdown list is indented as a whole. */
function unindented(lines: string[]): string[] {
  if (lines.some(formatOf)) return lines;
  const indent = indentOf(lines.find((line) => formatOf(line.trimStart())) ?? '');
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}
