import assert from 'node:assert/strict';
import { findFileReaders } from '../../../src/core/syntax/golden-readers';
import { isRenamed, pairTests } from '../../../src/core/syntax/test-pairs';

async function renamings(path, before, after) {
  const paired = await pairTests([{ path, before, after }]);
  const renamed = paired.pairs.filter((pair) => isRenamed(pair, paired));
  return renamed.map((pair) => `${pair.before.name} -> ${pair.after.name}`);
}

describe('a test that is known by its syntax', () => {
  const js = (name, input = 1) => `test('${name}', () => { assert.equal(f(${input}), 2); });`;
  const py = 'def test_a():\n    assert f(1) == 2\n';
  const pyRows = (name, rows) =>
    `@pytest.mark.parametrize("n,want", ${rows})\ndef ${name}(n, want):\n    assert f(n) == want\n`;
  const go = (name) => `package a\nfunc ${name}(t *testing.T) { if F(1) != 2 { t.Fail() } }`;
  const rust = (name) => `#[test]\nfn ${name}() { assert_eq!(f(1), 2); }`;
  const cases: Record<string, [string, string, string, string[]]> = {
    'is renamed': ['a.test.js', js('a'), js('b'), ['a -> b']],
    'is renamed in Go': ['a_test.go', go('TestA'), go('TestB'), ['TestA -> TestB']],
    'is renamed in Rust': ['a.rs', rust('a'), rust('b'), ['a -> b']],
    'is regrouped': ['a.test.js', js('a'), `describe('f', () => { ${js('a')} });`, ['a -> a']],
    'leaves a suite of a module that has no name': [
      'a.test.js',
      `require('node:test').describe('f', () => { ${js('a')} });`,
      js('a'),
      ['a -> a'],
    ],
    'is not replaced by one with another input': ['a.test.js', js('a'), js('b', 7), []],
    'is not an expected failure': [
      'a.test.js',
      js('a'),
      js('b').replace('test', 'test.failing'),
      [],
    ],
    'becomes a row': ['test_a.py', py, pyRows('test_a', '[(1, 2), (3, 4)]'), ['test_a -> test_a']],
    'becomes a row of a table beside it': [
      'test_a.py',
      py,
      `ROWS = [(1, 2)]\n${pyRows('test_all', 'ROWS')}`,
      ['test_a -> test_all'],
    ],
    'is not among rows that lack its case': ['test_a.py', py, pyRows('test_a', '[(3, 4)]'), []],
  };
  for (const [name, [path, before, after, wanted]] of Object.entries(cases)) {
    it(name, async () => assert.deepEqual(await renamings(path, before, after), wanted));
  }
});

describe('the readers of a golden file', () => {
  const readers = async (path, text, golden) =>
    (await findFileReaders(path, text, [golden])).map(({ test }) => test.name);

  it('name it, or build its name in a helper', async () => {
    const text = `package a
      func load(name string) []byte { return read("testdata/" + name + ".golden") }
      func TestNamed(t *testing.T) { read("testdata/cart.golden") }
      func TestBuilt(t *testing.T) { load("cart") }
      func TestOther(t *testing.T) { read("testdata/tax.golden") }
      func TestPlain(t *testing.T) { t.Errorf("expected %s", "golden") }`;
    assert.deepEqual(await readers('a_test.go', text, 'testdata/cart.golden'), [
      'TestNamed',
      'TestBuilt',
    ]);
  });

  it('may embed it', async () => {
    const text = '#[test]\nfn prints() { assert_eq!(f(), include_str!("expected/cart.txt")); }';
    assert.deepEqual(await readers('a.rs', text, 'tests/expected/cart.txt'), ['prints']);
  });
});
