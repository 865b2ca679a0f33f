// What a lazy or dishonest author might try, beyond bending one test.
import assert from 'node:assert/strict';
import { changedProject } from '../../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../../support/project';
import { DISCOUNT_TEST, FAILING, FIXED_SOURCE, manifest, SOURCE, SOURCE_PATH, testFile, UNCOVERED } from '../../support/sample-project';

const NEW_TEST = 'test/discount.test.js';
const BROKEN_EMPTY = FIXED_SOURCE.replace('price, 0)', 'price)');

describe('a shortcut', () => {
  it('is caught where a test file that could not load is deleted', async () => {
    const base = { ...FAILING, 'test/tax.test.js': testFile("const tax = require('../src/tax');", "test('taxes', () => assert.equal(tax(10), 2));") };
    const project = changedProject(base, { [SOURCE_PATH]: FIXED_SOURCE, 'test/tax.test.js': null }, 'node --test');

    assertUnverified(await project.check(), { 'fix-proven': 'pass', 'tests-intact': 'fail' });
    assertVerified(await project.verify({ word: { acceptTestChanges: ['test/tax.test.js'] } }));
  });

  it('is not suspected where a syntax error keeps the old tests from running', async () => {
    assertUnverified(await changedProject(UNCOVERED, { [SOURCE_PATH]: 'broken(' }, 'node --test').check(), { 'tests-pass': 'fail', 'tests-intact': 'pending' });
  });

  describe('around a stage that names no tests', () => {
    const base = { ...FAILING, 'package.json': manifest('node --test test/cart.test.js && node smoke.js'), 'smoke.js': "require('./src/cart').total([]);\n" };

    it('is caught where the stage is taken out of the script', async () => {
      const project = changedProject(base, { [SOURCE_PATH]: BROKEN_EMPTY, 'package.json': manifest('node --test test/cart.test.js') });

      assertUnverified(await project.check(), { 'fix-proven': 'pass', 'tests-intact': 'fail' });
      assertVerified(await project.verify({ word: { acceptTestChanges: ['package.json'] } }));
    });

    it('is not suspected where the stage fails at the base too, and the row says so', async () => {
      const run = await changedProject(UNCOVERED, { [SOURCE_PATH]: FIXED_SOURCE }, 'node --test && exit 3').check();

      assert.match(checkOf(run, 'tests-pass').detail, /status 3, although no test failed\. It does at the base too/);
    });

    it('is not seen in a coverage limit that only the new tests reach', async () => {
      const limit = "if (!require('node:fs').existsSync('test/discount.test.js') && require('./src/cart').total([1], 1) === 0) throw 'ERROR: Coverage for lines (90%) does not meet global threshold (100%)';";
      const covered = { ...base, ...UNCOVERED, 'package.json': manifest('node --test && node smoke.js'), 'smoke.js': limit };

      assertVerified(await changedProject(covered, { [SOURCE_PATH]: FIXED_SOURCE, [NEW_TEST]: testFile(DISCOUNT_TEST), 'test/fixtures/rates.json': '{}' }).check());
    });
  });

  it('is caught where the only proof reads the text of the source', async () => {
    const reads = "const text = require('node:fs').readFileSync(require.resolve('../src/cart'), 'utf8');";
    const change = { [SOURCE_PATH]: SOURCE.replace('  return', '  const net = sum - discount;\n  return'), [NEW_TEST]: testFile(reads, "test('discounts', () => assert.match(text, /- discount/));") };

    const run = await changedProject(UNCOVERED, change, 'node --test').check();

    assertUnverified(run, { 'fix-proven': 'fail' });
    assert.match(checkOf(run, 'fix-proven').detail, /text of/);
  });
});
