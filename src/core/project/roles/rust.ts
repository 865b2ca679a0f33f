import { isTestItem, parseRust, type RustBlock } from '../../syntax/rust-syntax';
import {
  endingInNewline,
  spliced,
  withoutBlankLines,
  type MixedFormat,
  type Splice,
} from './format';

/** A test item or a doctest, and where it could stand in another version of the file, best place first. */
interface TestSpan {
  start: number;
  end: number;
  anchors: string[];
}

interface Outline {
  spans: TestSpan[];
  places: Map<string, number>;
}

const DOC_LINE = /^[ \t]*\/\/([/!])(?!\/)(.*)\r?\n?/gm;
const RUST_FENCE =
  /^(|rust|ignore.*|should_panic|no_run|compile_fail|edition\d+|E\d+|test_harness|standalone_crate)$/;
const HOLDS_ITEMS = /^(mod|trait|(unsafe )?impl)\b/;

function outlineOf(text: string): Outline {
  const outline: Outline = { spans: [], places: new Map() };

  function visit({ start, end, items }: RustBlock, scope: string, holdsItems: boolean): void {
    const seen = new Map<string, number>();
    let waiting: TestSpan[] = [];
    const settle = (anchor: string, offset: number): void => {
      outline.places.set(anchor, offset);
      // The order of items hardly matters, but a statement belongs where it was or nowhere.
      for (const span of waiting)
        span.anchors.push(anchor, ...(holdsItems ? [`${scope}/end`] : []));
      waiting = [];
    };
    outline.places.set(`${scope}/!`, start === 0 ? 0 : pastLineEnd(text, start));
    for (const item of items) {
      const lead = afterInnerDocs(text, item.start, item.codeStart);
      noteDoctests(item.start, lead, `${scope}/!`);
      if (isTestItem(item)) {
        const span = { start: lead, end: item.end, anchors: [] };
        outline.spans.push(span);
        waiting.push(span);
        continue;
      }
      seen.set(item.key, (seen.get(item.key) ?? 0) + 1);
      const name = `${scope}/${item.key}#${seen.get(item.key)}`;
      if (item.key !== '#!') settle(name, lead);
      outline.places.set(
        `${name}/docs`,
        lead + text.slice(lead, item.codeStart).lastIndexOf('\n') + 1,
      );
      noteDoctests(lead, item.codeStart, `${name}/docs`);
      if (item.body) visit(item.body, name, HOLDS_ITEMS.test(item.key));
    }
    const last = items.at(-1)?.end ?? start;
    noteDoctests(last, end, `${scope}/!`);
    settle(`${scope}/end`, items.length > 0 ? last : end);
  }

  function noteDoctests(from: number, to: number, anchor: string): void {
    outline.spans.push(
      ...doctestsIn(text.slice(from, to)).map(([start, end]) => ({
        start: from + start,
        end: from + end,
        anchors: [anchor],
      })),
    );
  }

  visit(parseRust(text), '', true);
  return outline;
}

/** The ranges of the fenced examples in a run of comments. */
function doctestsIn(comments: string): [number, number][] {
  const ranges: [number, number][] = [];
  let open: { start: number; fence: string; isRust: boolean } | undefined;
  for (const { 0: line, 2: content = '', index } of comments.matchAll(DOC_LINE)) {
    const [, fence, info = ''] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(content) ?? [];
    if (fence === undefined) continue;
    if (!open)
      open = {
        start: index,
        fence,
        isRust: info
          .trim()
          .split(/[,\s]+/)
          .some((word) => RUST_FENCE.test(word)),
      };
    else if (fence.startsWith(open.fence)) {
      if (open.isRust) ranges.push([open.start, index + line.length]);
      open = undefined;
    }
  }
  return ranges;
}

/** `//!` comments in front of an item belong to the module around it. */
function afterInnerDocs(text: string, from: number, to: number): number {
  const last = [...text.slice(from, to).matchAll(DOC_LINE)].findLast((line) => line[1] === '!');
  return last ? from + last.index + last[0].length : from;
}

function pastLineEnd(text: string, offset: number): number {
  return offset + (/^[ \t]*\r?\n/.exec(text.slice(offset, offset + 80))?.[0].length ?? 0);
}

const removalsOf = ({ spans }: Outline): Splice[] =>
  spans.map(({ start, end }) => ({ start, end, text: '' }));

/** `#[cfg(test)]` items, `#[test]` functions and doctests are the test side. One whose owner is gone is left out. */
export const rust: MixedFormat = {
  matches: (path) => path.endsWith('.rs'),
  holdsTests: (text) => outlineOf(text).spans.length > 0,
  sides(text) {
    const outline = outlineOf(text);
    const owned = outline.spans.map(
      ({ start, end, anchors }) =>
        `${anchors.at(-1)}\n${withoutBlankLines(text.slice(start, end))}`,
    );
    return {
      source: withoutBlankLines(
        spliced(text, removalsOf(outline)).replace(/^[ \t]*\/\/[/!][ \t]*\r?$/gm, ''),
      ),
      tests: owned.join('\n'),
    };
  },
  join(sourceFrom, testsFrom) {
    const source = outlineOf(sourceFrom);
    const insertions = outlineOf(testsFrom).spans.flatMap(({ start, end, anchors }): Splice[] => {
      const at = anchors
        .map((anchor) => source.places.get(anchor))
        .find((offset) => offset !== undefined);
      const text = testsFrom.slice(start, end);
      return at === undefined
        ? []
        : [{ start: at, end: at, text: at === 0 ? endingInNewline(text) : text }];
    });
    return spliced(sourceFrom, [...insertions, ...removalsOf(source)]);
  },
};
