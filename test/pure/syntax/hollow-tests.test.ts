import assert from 'node:assert/strict';
import { asksNothingNew, findHollowTests } from '../../../src/core/syntax/hollow-tests';

const js = (body) => ['a.test.js', `test('a', () => {\n${body}\n});\n`];

describe('a hollow test', () => {
  for (const [path, after, isHollow] of [
    [...js('// TODO'), true],
    [...js('assert.ok(true);'), true],
    [...js('expect(1 + 1).toBe(2);'), true],
    ['test_a.py', 'def test_a():\n    """Later."""\n    pass\n', true],
    ['test_a.py', 'def test_a():\n    assert True\n', true],
    ['a_test.go', 'package a\nfunc TestA(t *testing.T) {\n}\n', true],
    ['a.rs', '#[test]\nfn a() { assert_eq!(2 + 2, 4); }\n', true],
    [...js('start();\nassert.ok(true);'), false],
    [...js('assert.equal(hash(1), hash(1));'), false],
    [...js("assert.equal(`${name}`, 'a');"), false],
    ['test_a.py', 'def test_a():\n    import calc\n', false],
    ['test_a.py', 'def test_a(database):\n    pass\n', false],
    ['a.rs', '#[test]\nfn a() { let _: &dyn Send = &A; }\n', false],
  ] as [string, string, boolean][]) {
    it(`is ${isHollow ? '' : 'not '}seen in ${JSON.stringify(after)}`, async () => {
      const hollow = await findHollowTests({ path, before: null, after });

      assert.equal(hollow.length, isHollow ? 1 : 0);
    });
  }

  it('is not new if the file had it', async () => {
    const [path, before] = js('');

    assert.deepEqual(await findHollowTests({ path, before, after: `\n${before}` }), []);
  });
});

describe('an edited test file', () => {
  const [path, before] = js('for (const n of [1, 2]) assert.ok(total(n));');

  for (const [after, isIdle] of [
    [`const { tax } = require('../tax');\ntax();\n${before}`, true],
    [`import { tax } from '../tax';\n${before}`, true],
    [before.replace('1, 2', '1, 2, 3'), false],
    [before.replace('total(n)', 'total(n, tax)'), false],
  ] as [string, boolean][]) {
    it(`asks ${isIdle ? 'nothing' : 'something'} new as ${JSON.stringify(after)}`, async () => {
      assert.equal(await asksNothingNew({ path, before, after }), isIdle);
    });
  }
});
