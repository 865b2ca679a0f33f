import assert from 'node:assert/strict';
import { loosenedAmong } from '../../../src/core/syntax/loosened-tests';
import { pairTests } from '../../../src/core/syntax/test-pairs';

const findLoosenedTests = async (files) => loosenedAmong(await pairTests(files));

const FILES = {
  'a.test.ts': (body) => `test('sums', async (t) => {\n${body}\n});\n`,
  'test_a.py': (body) => `def test_sums():\n    f()\n    ${body.replaceAll('\n', '\n    ')}\n`,
  'a_test.go': (body) => `package a\nfunc TestSums(t *testing.T) {\n${body}\n}\n`,
  'lib.rs': (body) => `#[test]\nfn sums() {\n${body}\n}\n`,
};

const JS = 'assert.equal(sum(1, 2), 3);';
const PY = 'assert total(1, 2) == 3';
const GO = 'if got := Sum(1, 2); got != 3 { t.Fatal("no") }';
const RUST = 'assert_eq!(sum(1, 2), 3);';

/** The body before, the body after, and what is found. */
const EDITS: Record<keyof typeof FILES, [string, string, string?][]> = {
  'a.test.ts': [
    [JS, '', 'lost'],
    [JS, `// ${JS}`, 'lost'],
    [JS, 'assert.equal(3, 3);', 'lost'],
    [JS, 'assert.equal(sum(1, 2), sum(1, 2));', 'lost'],
    [JS, 'assert.ok(sum(1, 2) === 3 || true);', 'lost'],
    [`${JS} assert.equal(sum(4, 5), 9);`, JS, 'lost'],
    [JS, 'assert.ok(sum(1, 2));', 'loosened'],
    [JS, "assert.equal(typeof sum(1, 2), 'number');", 'loosened'],
    ['expect(f()).toEqual([1]);', 'expect(f()).toBeDefined();', 'loosened'],
    ['expect(f()).toEqual([1]);', 'expect(f()).toEqual(expect.anything());', 'loosened'],
    ["expect(f).toThrow('empty');", 'expect(f).toThrow();', 'loosened'],
    [JS, `return;\n${JS}`, 'disarmed'],
    [JS, `if (process.env.CI) return;\n${JS}`, 'disarmed'],
    [JS, `if (false) { ${JS} }`, 'disarmed'],
    [JS, `try { ${JS} } catch {}`, 'disarmed'],
    [JS, 'assert.equal(\n  sum(1, 2),\n  3,\n)'],
    [JS, 'expect(sum(1, 2)).toBe(3);'],
    [JS, 'const got = sum(1, 2); assert.ok(got === 3);'],
    ['expect(f()).toEqual({ a: 1 });', 'expect(f()).toMatchObject({ a: 1 });'],
    ["assert.equal(run().error.code, 'E');", "assert.throws(run, { code: 'E' });"],
    ['assert.equal(c.a, 1); assert.equal(c.b, 2);', 'assert.equal(c.option(), other.option());'],
    [JS, 'checkSum([1, 2], 3);'],
    [JS, `try { ${JS} } finally { close(); }`],
    ['assert.equal(isOdd(1), true);', 'assert.ok(isOdd(1));'],
    ['assert.equal(p.x, 1); assert.equal(p.y, 2);', 'assert.deepEqual(p, { x: 1, y: 2 });'],
    [`${JS} ${JS}`, JS],
  ],
  'test_a.py': [
    [PY, 'pass', 'lost'],
    [PY, 'assert True', 'lost'],
    [PY, 'assert total(1, 2) is not None', 'loosened'],
    [PY, 'assert total(1, 2) >= 0', 'loosened'],
    [PY, 'assert abs(total(1, 2)) > 0', 'loosened'],
    ['with raises(KeyError):\n    g()', 'with raises(Exception):\n    g()', 'loosened'],
    [PY, `try:\n    ${PY}\nexcept AssertionError:\n    pass`, 'disarmed'],
    ['self.assertEqual(total(1, 2), 3)', PY],
    [
      `${PY}\nassert total(4, 5) == 9`,
      'for a, b, c in [(1, 2, 3), (4, 5, 9)]:\n    assert g(a, b) == c',
    ],
  ],
  'a_test.go': [
    [GO, 'Sum(1, 2)', 'lost'],
    [GO, GO.replace('t.Fatal', 't.Log'), 'lost'],
    [GO, GO.replace('!= 3', '< 0'), 'loosened'],
    [GO, `return\n${GO}`, 'disarmed'],
    [GO, GO.replace('Fatal("no")', 'Errorf("got %d", got)')],
    [GO, 'require.Equal(t, 3, Sum(1, 2))'],
    ['assert.Equal(t, "", Name())', 'assert.Empty(t, Name())'],
    ['assert.Equal(t, 2, len(All()))', 'assert.Len(t, All(), 2)'],
    [GO, 'same(t, Sum(1, 2), 3)'],
  ],
  'lib.rs': [
    [RUST, 'sum(1, 2);', 'lost'],
    [RUST, 'assert!(sum(1, 2) > 0);', 'loosened'],
    [RUST, 'assert_ne!(sum(1, 2), 0);', 'loosened'],
    [RUST, `if false { ${RUST} }`, 'disarmed'],
    [RUST, 'assert!(sum(1, 2) == 3, "sums");'],
  ],
};

const inFile = (before, after) => findLoosenedTests([{ path: 'a.test.js', before, after }]);

describe('an edit of an old test', () => {
  for (const [path, edits] of Object.entries(EDITS)) {
    for (const [before, after, how] of edits) {
      it(`is ${how ?? 'no finding'} from ${JSON.stringify(before)} to ${JSON.stringify(after)}`, async () => {
        const text = FILES[path];
        const found = await findLoosenedTests([{ path, before: text(before), after: text(after) }]);
        assert.equal(found[0]?.how, how);
      });
    }
  }

  it('may move an assertion to another test', async () => {
    const other = 'assert.equal(sum(4, 5), 9);';
    const split = `test('a', () => { ${JS} }); test('b', () => { ${other} });`;
    assert.deepEqual(await inFile(`test('a', () => { ${JS} ${other} });`, split), []);
  });

  it('is found in a helper, at its line, whatever the line ends', async () => {
    const file = (body) =>
      `\uFEFF\r\nfunction same(a, b) { ${body} }\r\ntest('a', () => same(f(), 1));`;
    const found = await inFile(file('assert.equal(a, b);'), file(''));
    assert.deepEqual(found, [
      { file: 'a.test.js', line: 2, name: 'same', how: 'lost', assertion: 'assert.equal(a, b)' },
    ]);
  });
});
