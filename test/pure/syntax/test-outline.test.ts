import assert from 'node:assert/strict';
import { parseSource } from '../../../src/core/syntax';
import { mayBeNamed, outlineTests } from '../../../src/core/syntax/test-outline';

async function testsOf(path: string, text: string) {
  const parsed = await parseSource(path, text);
  assert.equal(parsed.status, 'parsed');
  return outlineTests(parsed);
}

/** One line a test: its full name, and each matcher with how many operands it has. */
async function outline(path: string, ...lines: string[]) {
  return (await testsOf(path, lines.join('\n'))).map(({ suites, name, assertions }) => {
    const matchers = assertions.map(({ matcher, operands }) => `${matcher}/${operands.length}`);
    return `${[...suites, name].join(' > ')}: ${matchers.join(' ')}`;
  });
}

describe('the outline of a test file', () => {
  it('reads the assertion libraries of JavaScript', async () => {
    const tests = await outline(
      'a.test.ts',
      "describe('cart', () => {",
      '  beforeEach(() => assert.ok(ready));',
      "  it('node', () => { assert(a); assert.strict.equal(a, 1); deepStrictEqual(a, [1]); });",
      "  it('jest', async () => { await expect(a).resolves.not.toEqual(expect.any(Map)); });",
      "  it('chai', function () { expect(a).to.be.true; f(a).should.equal(1); });",
      "  test.each([1])('ava %d', (t) => { t.is(a, 1); t.log(a); /x/.test(a); });",
      "  it('by hand', () => { if (a !== 1) throw new Error('no'); run(() => { throw b; }); });",
      '});',
    );
    assert.deepEqual(tests, [
      'cart > node: assert/1 strict.equal/2 deepStrictEqual/2',
      'cart > jest: resolves.not.toEqual/2',
      'cart > chai: to.be.true/1 equal/2',
      'cart > ava %d: is/2',
      'cart > by hand: if/1',
    ]);
  });

  it('reads pytest and unittest', async () => {
    const tests = await outline(
      'test_a.py',
      '@pytest.fixture\ndef test_data():\n    return 1',
      'def test_plain():\n    assert f(1) == 2\n    with pytest.raises(KeyError):\n        f(0)',
      'class TestCart(TestCase):\n    def test_sum(self):\n        self.assertEqual(f(1), 2)',
      '        send.assert_called_once()',
    );
    assert.deepEqual(tests, [
      'test_plain: assert/1 raises/1',
      'TestCart > test_sum: assertEqual/2 assert_called_once/1',
    ]);
  });

  it("takes the condition before Go's t.Fatal for the assertion", async () => {
    const tests = await outline(
      'a_test.go',
      'package a\nfunc helper(t *testing.T) {}',
      'func TestAbs(t *testing.T) {',
      '\tif got := Abs(-1); got != 1 {\n\t\tt.Errorf("%v", err.Error())\n\t\tt.FailNow()\n\t}',
      '\trequire.Equal(t, 1, Abs(1))\n}',
    );
    assert.deepEqual(tests, ['TestAbs: if/2 Equal/2']);
  });

  it("parts the tokens of Rust's macros", async () => {
    const tests = await outline(
      'lib.rs',
      'mod tests {\n fn helper() {}\n #[tokio::test]\n // why\n #[ignore]',
      ' async fn adds() { assert_eq!(add(1, 2), 3,); if a { panic!("no"); } } }',
    );
    assert.deepEqual(tests, ['tests > adds: assert_eq/2 if/1']);
  });

  it('knows the tests that pass by failing', async () => {
    const text = [
      "test.failing('a', () => {}); it.fails('b', () => {});",
      "test('c', { expectFailure: true }, () => {}); test('d', { expectFailure: false }, () => {});",
    ];
    const tests = await testsOf('a.test.js', text.join('\n'));
    assert.deepEqual(
      tests.map(({ expectsFailure }) => expectsFailure),
      [true, true, true, false],
    );
  });

  it("finds a declaration by a runner's name for it, and not by part of a word", () => {
    const test = { name: 'test_a', hasComputedName: false };
    for (const name of ['test_a', 'TestCart::test_a[1-2]', 'test_a/row', 'cart > test_a']) {
      assert.ok(mayBeNamed(test, name), name);
    }
    for (const name of ['test_ab', 'my_test_a']) assert.ok(!mayBeNamed(test, name), name);
  });
});
