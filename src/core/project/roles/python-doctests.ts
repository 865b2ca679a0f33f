import { bodiesByOwner, type PythonBody } from '../../syntax/python-docstrings';
import { type MixedFormat, type Splice, spliced, treeToPart, withoutBlankLines } from './format';

const EXAMPLE = /(^|["'])[ \t]*>>> /m;

async function bodiesOf(text: string, path: string): Promise<Map<string, PythonBody>> {
  return bodiesByOwner(await treeToPart(path, text, EXAMPLE));
}

async function join(sourceFrom: string, testsFrom: string, path: string): Promise<string> {
  const carried = await bodiesOf(testsFrom, path);
  const splices: Splice[] = [];
  for (const [owner, body] of await bodiesOf(sourceFrom, path)) {
    const own = body.docstring?.text ?? '';
    const other = carried.get(owner)?.docstring?.text ?? '';
    const hasExamples = EXAMPLE.test(own) || EXAMPLE.test(other);
    if (own !== other && hasExamples) splices.push(setDocstring(sourceFrom, body, other));
  }
  return spliced(sourceFrom, splices);
}

/** An empty docstring stands for none. */
function setDocstring(text: string, body: PythonBody, docstring: string): Splice {
  const { start, end } = body.firstStatement;
  if (!body.docstring) {
    const lineHead = text.slice(text.lastIndexOf('\n', start) + 1, start);
    const separator = lineHead.trim() === '' ? `\n${lineHead}` : '; ';
    return { start, end: start, text: docstring + separator };
  }
  if (docstring !== '') return { start, end, text: docstring };
  if (body.hasOneStatement) return { start, end, text: 'pass' };
  const gap = /^[\s;]*/.exec(text.slice(end))?.[0] ?? '';
  return { start, end: end + gap.length, text: '' };
}

/** A docstring with examples is a test as a whole. */
export const pythonDoctests: MixedFormat = {
  matches: (path) => path.endsWith('.py'),
  testHint: EXAMPLE,
  async sides(text, path) {
    const tests: string[] = [];
    for (const [owner, { docstring }] of await bodiesOf(text, path)) {
      if (docstring && EXAMPLE.test(docstring.text)) {
        tests.push(owner + withoutBlankLines(docstring.text));
      }
    }
    return { source: withoutBlankLines(await join(text, '', path)), tests: tests.join('\n') };
  },
  join,
};
