import { languageOf, memberOf, type SyntaxNode, unwrapped } from '../../syntax';
import {
  endingInNewline,
  type MixedFormat,
  pastLineEnd,
  treeToPart,
  withoutBlankLines,
  withoutRanges,
} from './format';

const VITEST_MEMBER = /\bmeta\b[^;]{0,200}?\bvitest\b/;

/** Whether this is `import.meta.vitest`. */
export function isVitestFlag(node: SyntaxNode): boolean {
  const member = memberOf(node);
  return member?.name === 'vitest' && unwrapped(member.object).type === 'meta_property';
}

/** The flag itself, `flag && other` or `flag !== undefined`. */
function holdsOnlyUnderVitest(condition: SyntaxNode | undefined): boolean {
  if (!condition) return false;
  const node = unwrapped(condition);
  const operator = node.field('operator')?.text ?? '';
  if (operator === '&&') return node.namedChildren.some(holdsOnlyUnderVitest);
  if (operator.startsWith('!=')) return holdsOnlyUnderVitest(node.field('left'));
  return isVitestFlag(node);
}

async function part(text: string, path: string): Promise<{ source: string; tests: string }> {
  const root = await treeToPart(path, text, VITEST_MEMBER);
  const blocks = root.children.filter(
    (node) => node.type === 'if_statement' && holdsOnlyUnderVitest(node.field('condition')),
  );
  const ranges = blocks.map(({ start, end }) => ({ start, end: pastLineEnd(text, end) }));
  return {
    source: withoutRanges(text, ranges),
    tests: ranges.map(({ start, end }) => endingInNewline(text.slice(start, end))).join(''),
  };
}

/** Vitest's in-source tests: a top-level `if (import.meta.vitest)`. */
export const inSourceVitest: MixedFormat = {
  matches: (path) => languageOf(path) === 'javascript',
  testHint: VITEST_MEMBER,
  async sides(text, path) {
    const { source, tests } = await part(text, path);
    return { source: withoutBlankLines(source), tests: withoutBlankLines(tests) };
  },
  async join(sourceFrom, testsFrom, path) {
    const { source } = await part(sourceFrom, path);
    const { tests } = await part(testsFrom, path);
    return endingInNewline(source) + tests;
  },
};
