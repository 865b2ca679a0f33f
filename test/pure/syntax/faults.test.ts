import assert from 'node:assert/strict';
import { findFaults } from '../../../src/core/syntax/faults';
import { outlineStatements } from '../../../src/core/syntax/statements';

const FRAMES = {
  js: (body) => `function f(a, b) {\n  ${body}\n}\n`,
  ts: (body) => `function f(a: number, b: Array<number>): number {\n  ${body}\n}\n`,
  py: (body) => `def f(a, b):\n    ${body.replaceAll('\n', '\n    ')}\n`,
  go: (body) => `package p\n\nfunc f(a, b int) (int, error) {\n\t${body}\n}\n`,
  rs: (body) => `fn f(a: i32, b: i32) -> Option<i32> {\n    ${body}\n}\n`,
};

async function faultsIn(path, text, lines = text.split('\n').map((_line, at) => at + 1)) {
  const outline = await outlineStatements(path, text);
  return findFaults(outline, { parts: new Set(outline.parts), lines: new Set(lines) });
}

/** Each row is a language, the body of a function, and all the faults that it takes. */
function table(rows) {
  for (const [ending, body, ...expected] of rows) {
    it(`${ending}: ${body.replaceAll('\n', ' ')}`, async () => {
      const [path, text] = [`a.${ending}`, FRAMES[ending](body)];
      const faults = await faultsIn(path, text);

      const shown = faults.map(({ original, replacement }) => replacement || `no ${original}`);
      assert.deepEqual(shown, expected);
      for (const { plantIn } of faults) {
        const planted = await outlineStatements(path, plantIn(text));
        assert.equal(planted.file.node.hasError, false, plantIn(text));
      }
    });
  }
}

describe('planted faults', () => {
  table([
    ['js', 'if (a >= 50) return 0;', '!(a >= 50)', 'a > 50', '1'],
    [
      'js',
      'if (a === b) a.go(); else throw new Error(a + 1);',
      'a !== b',
      'no a.go();',
      'no throw new Error(a + 1);',
    ],
    ['js', 'return(a && b && c);', 'a && b', 'a', 'b'],
    ['js', 'while (a.length > 3) {}', 'a.length >= 3'],
    ['py', 'c = len(a) == 2 and a != b', 'len(a) == 2', 'a != b', 'len(a) != 2', 'a == b'],
    ['py', 'g(a.c)\nc = a.c', 'no g(a.c)'],
    ['js', 'return a+-b;', 'a- -b', 'undefined'],
    ['ts', 'const c = !a ? 1 : b.length * 2;', 'a', 'b.length / 2'],
    ['py', 'return 0 < a <= b', '0 <= a <= b', '0 < a < b'],
    [
      'py',
      'if a not in b or a is None:\n    raise KeyError(a)',
      'a not in b',
      'a is None',
      'a in b',
      'a is not None',
      'no raise KeyError(a)',
    ],
    ['py', 'c = g(a)\nc = g(c)\nreturn [x for x in c if x]', 'no c = g(c)', 'None', 'not x'],
    [
      'go',
      'if a > 1 && b > 0 {\n\t\ta++\n\t}\n\treturn g(a), nil',
      'a > 1',
      'b > 0',
      'a >= 1',
      'b >= 0',
      'no a++',
      '0',
    ],
    ['go', 'return -1, errors.New("no")', 'nil'],
    ['rs', 'if a < 3 { Some(a) } else { g(b); None }', 'a <= 3', '!(a < 3)', 'None', 'no g(b);'],
    ['rs', 'match a { 1 if b.ok() => Some(2), _ => None }', '!b.ok()', 'None'],
  ]);

  it('go into the changed lines of a statement alone', async () => {
    const text = 'const c = g(\r\n  a < 1,\r\n  b < 2,\r\n);\r\n';

    const [fault, ...others] = await faultsIn('a.js', text, [3]);

    assert.deepEqual([fault.line, others], [3, []]);
    assert.equal(fault.plantIn(text), text.replace('b < 2', 'b <= 2'));
  });
});

describe('code that takes no fault', () => {
  describe('since it only logs, words a message or tunes', () => {
    table([
      ['js', 'if (a > 1) { console.warn(a + 1); this.logger.info(a); }'],
      ['js', "if (process.env.NODE_ENV !== 'production') {}"],
      ['js', 'clearTimeout(a);'],
      ['py', 'log.debug("%d", a - 1)\nassert a > 0\nprint(a)\ntime.sleep(a * 2)'],
      ['go', 'c := make([]int, 0, a+1)\n\tdefer g(c)\n\tlog.Printf("%d", a-1)'],
      ['rs', 'let c = Vec::with_capacity(a + 1); debug_assert!(a > 0); None'],
    ]);
  });

  describe('where it would change nothing', () => {
    table([
      ['js', 'const c = a > b ? a : b;', '!(a > b)'],
      ['js', 'const c = a < 0 ? -a : a;', '!(a < 0)'],
      ['js', "const c = 'n: ' + a + b, d = a * 1;"],
      ['js', 'const c = a && a.name;', 'a'],
      ['js', 'while (a < b.length) {}'],
      ['py', 'c = len(a) != len(b) or a != b', 'len(a) != len(b)', 'len(a) == len(b)', 'a == b'],
      ['py', 'if a > b:\n    a = b', 'not (a > b)', 'no a = b'],
      ['py', 'if a > b:\n    return b\nreturn a', 'not (a > b)', 'None', 'None'],
      ['rs', 'if let Some(c) = g(a) {} None'],
    ]);
  });
});
