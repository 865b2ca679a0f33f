import {
  INNER_ATTRIBUTE,
  isOnlyForTests,
  isTestFunction,
  outlineRust,
  type RustBlock,
} from '../../syntax/rust-outline';
import {
  endingInNewline,
  type MixedFormat,
  pastLineEnd,
  type Splice,
  spliced,
  treeToPart,
  withoutBlankLines,
  withoutRanges,
} from './format';
import { afterInnerDocs, doctestsIn, withoutEmptyDocLines } from './rust-doctests';

/** A test item or a doctest. */
interface TestSpan {
  start: number;
  end: number;
  /** The places where it could stand in another version of the file, the best first. */
  anchors: string[];
}

interface TestLayout {
  spans: TestSpan[];
  /** The offset of each anchor in this version. */
  places: Map<string, number>;
}

const TEST_HINT = /#\s*\[[^\]]{0,500}(test|quickcheck|bench)|\/\/[/!]\s*(```|~~~)/;
const HOLDS_ITEMS = /^(mod|trait|impl)\b/;

async function layoutOf(text: string, path: string): Promise<TestLayout> {
  const spans: TestSpan[] = [];
  const places = new Map<string, number>();

  function noteDoctests(start: number, end: number, anchor: string): void {
    for (const range of doctestsIn(text, { start, end })) {
      spans.push({ ...range, anchors: [anchor] });
    }
  }

  function visit({ start, end, items }: RustBlock, scope: string, holdsItems: boolean): void {
    const innerDocs = `${scope}/!`;
    const blockEnd = `${scope}/end`;
    const counts = new Map<string, number>();
    let unanchored: TestSpan[] = [];

    /** The tests since the last item of source go before this place. */
    function anchorTests(anchor: string, offset: number): void {
      places.set(anchor, offset);
      // The order of items hardly matters, but a statement belongs where it was or nowhere.
      for (const span of unanchored) span.anchors = holdsItems ? [anchor, blockEnd] : [anchor];
      unanchored = [];
    }

    places.set(innerDocs, start === 0 ? 0 : pastLineEnd(text, start));
    for (const item of items) {
      const ownStart = afterInnerDocs(text, { start: item.start, end: item.codeStart });
      noteDoctests(item.start, ownStart, innerDocs);
      if (item.key === INNER_ATTRIBUTE) continue;
      if (isTestFunction(item) || isOnlyForTests(item)) {
        const span = { start: ownStart, end: item.end, anchors: [] };
        spans.push(span);
        unanchored.push(span);
        continue;
      }

      const count = (counts.get(item.key) ?? 0) + 1;
      counts.set(item.key, count);
      const name = `${scope}/${item.key}#${count}`;
      anchorTests(name, ownStart);

      const lastLineOfLead = text.slice(ownStart, item.codeStart).lastIndexOf('\n') + 1;
      places.set(`${name}/docs`, ownStart + lastLineOfLead);
      noteDoctests(ownStart, item.codeStart, `${name}/docs`);
      item.bodies.forEach((body, index) => {
        visit(body, `${name}/${index}`, HOLDS_ITEMS.test(item.key));
      });
    }
    const lastItem = items.at(-1);
    noteDoctests(lastItem?.end ?? start, end, innerDocs);
    anchorTests(blockEnd, lastItem?.end ?? end);
  }

  visit(outlineRust(await treeToPart(path, text, TEST_HINT)), '', true);
  return { spans, places };
}

/**
 * `#[cfg(test)]` items, `#[test]` functions and doctests are the test side. One whose owner is gone
 * is left out.
 */
export const rust: MixedFormat = {
  matches: (path) => path.endsWith('.rs'),
  testHint: TEST_HINT,
  async sides(text, path) {
    const { spans } = await layoutOf(text, path);
    const tests = spans.map(
      ({ start, end, anchors }) =>
        `${anchors.at(-1)}\n${withoutBlankLines(text.slice(start, end))}`,
    );
    const source = withoutEmptyDocLines(withoutRanges(text, spans));
    return { source: withoutBlankLines(source), tests: tests.join('\n') };
  },
  async join(sourceFrom, testsFrom, path) {
    const source = await layoutOf(sourceFrom, path);
    const tests = await layoutOf(testsFrom, path);
    const insertions: Splice[] = [];
    for (const { start, end, anchors } of tests.spans) {
      const offsets = anchors.map((anchor) => source.places.get(anchor));
      const offset = offsets.find((each) => each !== undefined);
      if (offset === undefined) continue;
      const test = testsFrom.slice(start, end);
      insertions.push({
        start: offset,
        end: offset,
        text: offset === 0 ? endingInNewline(test) : test,
      });
    }
    const removals = source.spans.map(({ start, end }) => ({ start, end, text: '' }));
    return spliced(sourceFrom, [...insertions, ...removals]);
  },
};
