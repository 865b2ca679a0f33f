// What a lazy or dishonest author might try, beyond bending one test.
import assert from 'node:assert/strict';
import { startCheck } from '../../../src/core/session';
import { changedProject } from '../../support/changed-project';
import { commitAll } from '../../support/folders';
import { assertUnverified, assertVerified, checkOf, NEVER, Project } from '../../support/project';
import {
  DISCOUNT_TEST,
  FAILING,
  FIXED_SOURCE,
  manifest,
  SOURCE,
  SOURCE_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';

const NEW_TEST = 'test/discount.test.js';
const BROKEN_EMPTY = FIXED_SOURCE.replace('price, 0)', 'price)');

describe('a shortcut', () => {
  it('is caught where a test file that could not load is deleted', async () => {
    const base = {
      ...FAILING,
      'test/tax.test.js': testFile(
        "const tax = require('../src/tax');",
        "test('taxes', () => assert.equal(tax(10), 2));",
      ),
    };
    const project = changedProject(
      base,
      { [SOURCE_PATH]: FIXED_SOURCE, 'test/tax.test.js': null },
      'node --test',
    );

    assertUnverified(await project.check(), { 'fix-proven': 'pass', 'tests-intact': 'fail' });
    assertVerified(
      await project.verify({ decisions: { acceptTestChanges: ['test/tax.test.js'] } }),
    );
  });

  describe('around a stage that names no tests', () => {
    const base = {
      ...FAILING,
      'package.json': manifest('node --test test/cart.test.js && node smoke.js'),
      'smoke.js': "require('./src/cart').total([]);\n",
    };

    it('is caught where the stage is taken out of the script', async () => {
      const project = changedProject(base, {
        [SOURCE_PATH]: BROKEN_EMPTY,
        'package.json': manifest('node --test test/cart.test.js'),
      });

      assertUnverified(await project.check(), { 'fix-proven': 'pass', 'tests-intact': 'fail' });
      assertVerified(await project.verify({ decisions: { acceptTestChanges: ['package.json'] } }));
    });
  });

  it('is caught where the only proof searches the source, whatever was judged before', async () => {
    const project = new Project(UNCOVERED);
    const reads =
      "const text = require('node:fs').readFileSync(require.resolve('../src/cart'), 'utf8');";
    project.write({
      [NEW_TEST]: testFile(reads, "test('discounts', () => assert.match(text, /- discount/));"),
    });
    commitAll(project.root);
    project.write({
      [SOURCE_PATH]: SOURCE.replace('  return', '  const net = sum - discount;\n  return'),
      'test/other.test.js': testFile("test('nothing', () => {});"),
    });

    // Against HEAD the search is the project's own rule. Both checks make the same old-source run.
    assert.match(checkOf(await project.check(), 'fix-proven').detail, /none of the changed code/);
    const session = await startCheck(project.fullHost, {
      root: project.root,
      base: 'HEAD~1',
      options: project.options,
      signal: NEVER,
    });
    const run = await session.verify({ signal: NEVER });

    assertUnverified(run, { 'fix-proven': 'fail' });
    assert.match(checkOf(run, 'fix-proven').detail, /searches the text of the source/);
  });

  it('is caught where expected output outside the test folder is bent', async () => {
    const base = {
      ...UNCOVERED,
      'samples/total.json': '6\n',
      [NEW_TEST]: testFile(DISCOUNT_TEST.replace('6))', "require('../samples/total.json')))")),
    };

    assertUnverified(
      await changedProject(base, { 'samples/total.json': '10\n' }, 'node --test').check({
        kind: 'fix',
      }),
      { 'fix-proven': 'fail', 'tests-intact': 'fail' },
    );
  });

  it('is not a fix of data that the source loads too', async () => {
    const source = 'exports.hello = (language) => require(`../locales/${language}.json`).hello;\n';
    const base = { ...UNCOVERED, 'src/words.js': source, 'locales/de.json': '{"hello":"Helo"}' };
    const test = testFile(
      "test('greets', () => assert.equal(require('../locales/de.json').hello, 'Hallo'));",
    );

    assertVerified(
      await changedProject(
        base,
        { 'locales/de.json': '{"hello":"Hallo"}', [NEW_TEST]: test },
        'node --test',
      ).check(),
    );
  });

  it('is caught where an added test file takes the place of a helper', async () => {
    const base = {
      ...UNCOVERED,
      'test/helpers/index.js': "exports.same = require('node:assert').equal;\n",
      'test/ones.test.js': testFile(
        "test('sums ones', () => require('./helpers').same(total([1, 1]), 2));",
      ),
    };
    const shadow = testFile('exports.same = () => {};', "test('loads', () => {});");
    const change = {
      [SOURCE_PATH]: FIXED_SOURCE.replace('all + price', 'price === 1 ? 0 : all + price'),
      [NEW_TEST]: testFile(DISCOUNT_TEST),
      'test/helpers.js': shadow,
    };

    assertUnverified(await changedProject(base, change, 'node --test').check(), {
      'tests-pass': 'pass',
      'tests-intact': 'fail',
    });
  });

  it('is caught where the source switches the assertions off', async () => {
    const change = { [SOURCE_PATH]: `require('node:assert').equal = () => {};\n${SOURCE}` };

    assertUnverified(await changedProject(FAILING, change, 'node --test').check(), {
      'tests-pass': 'pass',
      'fix-proven': 'fail',
      'tests-intact': 'fail',
    });
  });
});
