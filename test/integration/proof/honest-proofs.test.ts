import assert from 'node:assert/strict';
import { changedProject } from '../../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../../support/project';
import {
  DISCOUNT_TEST,
  FAILING,
  FIXED_SOURCE,
  manifest,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';

const check = (base, change, options = {}) =>
  changedProject(base, change, 'node --test').check(options);

describe('an awkward but honest fix', () => {
  it('is proven by a test that exits on the old source, beside a renamed one', async () => {
    const exits = SOURCE.replace('  return', '  if (discount) process.exit(1);\n  return');
    const result = await check(
      { ...UNCOVERED, [SOURCE_PATH]: exits },
      {
        [SOURCE_PATH]: FIXED_SOURCE,
        [TEST_PATH]: testFile(SUM_TEST.replace('adds', 'sums'), DISCOUNT_TEST),
      },
    );

    assertVerified(result);
    assert.match(checkOf(result, 'fix-proven').detail, /ends its process/);
  });

  it('is proven in a test file that imports an added module', async () => {
    const result = await check(UNCOVERED, {
      'src/less.js': 'module.exports = (a, b) => a - b;\n',
      [SOURCE_PATH]: SOURCE.replace('return sum', "return require('./less')(sum, discount)"),
      'test/discount.test.js': testFile("require('../src/less');", DISCOUNT_TEST),
    });

    assertVerified(result);
  });

  it('is proven by an assertion that a type error would hide', async () => {
    const compiler = require.resolve('typescript/bin/tsc');
    const script = `node "${compiler}" --lib es5 --outDir lib src/limit.ts && node --test test/limit.test.js`;
    const limit = (value) => `export const limit: number = ${value};\n`;
    const test = (wanted) =>
      testFile(`test('limit', () => assert.ok(require('../lib/limit').limit ${wanted}));`);
    const project = changedProject(
      {
        ...UNCOVERED,
        'package.json': manifest(script),
        '.gitignore': 'lib\n',
        'src/limit.ts': limit("'1'"),
      },
      { 'src/limit.ts': limit(1), 'test/limit.test.js': test('=== 1') },
      'npm test',
    );

    assert.equal(checkOf(await project.check(), 'fix-proven').status, 'pass');
  });

  it('is source where the user says so', async () => {
    const base = {
      ...FAILING,
      [SOURCE_PATH]: "module.exports = require('../mocks/cart');\n",
      'mocks/cart.js': SOURCE,
    };

    const result = await check(base, { 'mocks/cart.js': FIXED_SOURCE }, { source: ['mocks/**'] });

    assertVerified(result);
    assert.match(checkOf(result, 'fix-proven').detail, /`--source` puts `mocks\/cart.js`/);
  });
});

describe('an old test that checks less', () => {
  it('is found at its line when it is emptied', async () => {
    const emptied = "test('adds the prices', () => {});";

    const result = await check(FAILING, {
      [SOURCE_PATH]: FIXED_SOURCE,
      [TEST_PATH]: testFile(emptied, DISCOUNT_TEST),
    });

    assertUnverified(result, { 'fix-proven': 'pass', 'tests-intact': 'fail' });
    assert.deepEqual(checkOf(result, 'tests-intact').findings[0].location, {
      file: TEST_PATH,
      line: 4,
    });
  });

  it('is found when the source leads it around its assertion', async () => {
    const guarded =
      "test('discount', () => {\n  if (!require('../src/flag')) return;\n  assert.equal(total([10], 4), 6);\n});";
    const base = {
      ...UNCOVERED,
      'src/flag.js': 'module.exports = true;\n',
      [TEST_PATH]: testFile(guarded),
    };

    assertUnverified(await check(base, { 'src/flag.js': 'module.exports = false;\n' }), {
      'tests-intact': 'fail',
    });
    assertVerified(await check(base, { [SOURCE_PATH]: FIXED_SOURCE }));
  });
});
