// The Markdown in a run of Rust comments.
import { RUST_FENCE_WORD } from '../../syntax/examples';

interface Range {
  start: number;
  end: number;
}

const DOC_LINE = /^[ \t]*\/\/([/!])(?!\/)(.*)\r?\n?/gm;
const EMPTY_DOC_LINE = /^[ \t]*\/\/[/!][ \t]*\r?$/gm;
const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;

/** The fenced Rust examples in a range of the text that holds comments and attributes. */
export function doctestsIn(text: string, { start, end }: Range): Range[] {
  const doctests: Range[] = [];
  let open: { start: number; fence: string; isRust: boolean } | undefined;
  for (const line of text.slice(start, end).matchAll(DOC_LINE)) {
    const [, fence, info = ''] = FENCE.exec(line[2] ?? '') ?? [];
    if (fence === undefined) continue;
    const lineStart = start + line.index;
    if (!open) {
      const words = info.trim().split(/[,\s]+/);
      open = { start: lineStart, fence, isRust: words.some((word) => RUST_FENCE_WORD.test(word)) };
    } else if (fence.startsWith(open.fence)) {
      if (open.isRust) doctests.push({ start: open.start, end: lineStart + line[0].length });
      open = undefined;
    }
  }
  return doctests;
}

/** Where an item's own comments start: the `//!` lines before it belong to the module. */
export function afterInnerDocs(text: string, { start, end }: Range): number {
  const lines = [...text.slice(start, end).matchAll(DOC_LINE)];
  const last = lines.findLast(([, marker]) => marker === '!');
  return last ? start + last.index + last[0].length : start;
}

export function withoutEmptyDocLines(text: string): string {
  return text.replace(EMPTY_DOC_LINE, '');
}
