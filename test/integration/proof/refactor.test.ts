import assert from 'node:assert/strict';
import { changedProject } from '../../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../../support/project';
import { SOURCE, SOURCE_PATH, TEST_PATH, testFile, UNCOVERED } from '../../support/sample-project';

const renamed = (text) => text.replaceAll('total', 'sumOf');
const check = (base, change) =>
  changedProject(base, change, 'node --test').check({ kind: 'refactor' });

const COUNT = 'exports.count = (prices) => {\n  return prices.length;\n};\n';
const WITH_COUNT = { ...UNCOVERED, 'src/count.js': COUNT };
const countTest = (expected) =>
  testFile(`test('counts', () => assert.equal(require('../src/count').count([7]), ${expected}));`);

describe('a refactoring', () => {
  it('may rename a function and move its files, and says what was measured', async () => {
    const run = await check(UNCOVERED, {
      [SOURCE_PATH]: null,
      'src/basket.js': renamed(SOURCE),
      [TEST_PATH]: null,
      'test/unit/basket.test.js': renamed(UNCOVERED[TEST_PATH]).replace(
        '../src/cart',
        '../../src/basket',
      ),
    });

    assertVerified(run);
    assert.equal(
      run.headline,
      'verified as a refactoring: the same test passes, and it runs the changed function',
    );
    assert.match(checkOf(run, 'fix-proven').detail, /`total` to `sumOf`/);
  });

  it('hides no bent expectation behind a rename and a move', async () => {
    const run = await check(UNCOVERED, {
      [SOURCE_PATH]: renamed(SOURCE).replace('return sum', 'return 1 + sum'),
      [TEST_PATH]: null,
      'test/basket.test.js': renamed(UNCOVERED[TEST_PATH]).replace(', 5)', ', 6)'),
    });

    assertUnverified(run, { 'tests-pass': 'pass', 'tests-intact': 'fail' });
  });

  it('may drop a guard only if an original test provokes it', async () => {
    const guards = [
      "  if (prices === null) throw new TypeError('null');\n",
      "  if (prices.length > 99) throw new RangeError('many');\n",
    ];
    const base = {
      ...UNCOVERED,
      'src/count.js': COUNT.replace('  return', `${guards.join('')}  return`),
      'test/count.test.js': `${countTest(1)}test('null', () => assert.throws(() => require('../src/count').count(null), TypeError));\n`,
    };

    const run = await check(base, { 'src/count.js': COUNT });

    assertUnverified(run, { 'fix-proven': 'fail', 'tests-intact': 'pass' });
    assert.match(checkOf(run, 'fix-proven').detail, /: `count` \(the old src\/count\.js:3\)\./);
  });

  it('takes a new test for code that none ran, only if it holds on the old source too', async () => {
    const changed = (result, expected) => ({
      'src/count.js': COUNT.replace('prices.length', result),
      'test/count.test.js': countTest(expected),
    });

    const bent = await check(WITH_COUNT, changed('prices.length + 1', 2));
    const same = await check(WITH_COUNT, changed('[...prices].length', 1));

    assertUnverified(bent, { 'fix-proven': 'fail', 'tests-intact': 'pass' });
    assert.match(checkOf(bent, 'fix-proven').detail, /count` \(src\/count\.js:1\)/);
    assert.equal(checkOf(bent, 'fix-proven').findings.length, 1);
    assertVerified(same);
    assert.match(same.headline, /tests that hold on both versions/);
  });
});
