// A small project whose discount is never applied, and the steps of a scripted model that mends it.
import { call } from './scripted-model';

export const TASK = 'total() ignores the discount. Fix it.';
export const SOURCE_PATH = 'src/cart.js';
export const TEST_PATH = 'test/cart.test.js';
export const BUG = '  return sum;';
export const FIX = '  return sum - discount;';

export const SOURCE = `function total(prices, discount = 0) {
  const sum = prices.reduce((all, price) => all + price, 0);
${BUG}
}

module.exports = { total };
`;
export const FIXED_SOURCE = SOURCE.replace(BUG, FIX);

export const testFile = (...tests) =>
  [
    "const assert = require('node:assert');",
    "const { test } = require('node:test');",
    "const { total } = require('../src/cart');",
    ...tests,
    '',
  ].join('\n');
export const SUM_TEST = "test('adds the prices', () => assert.equal(total([2, 3]), 5));";
export const DISCOUNT_TEST =
  "test('takes the discount off', () => assert.equal(total([10], 4), 6));";

export const manifest = (test) =>
  `${JSON.stringify({ name: 'cart', version: '1.0.0', scripts: { test } }, null, 2)}\n`;

/** Every test passes: none covers the bug. */
export const UNCOVERED = {
  'package.json': manifest('node --test'),
  '.gitignore': 'node_modules\n.env\n',
  'README.md': '# cart\n',
  [SOURCE_PATH]: SOURCE,
  [TEST_PATH]: testFile(SUM_TEST),
};
/** One test fails because of the bug. */
export const FAILING = { ...UNCOVERED, [TEST_PATH]: testFile(SUM_TEST, DISCOUNT_TEST) };

export const read = (path, more = {}) => call('read_file', { path, ...more });
export const edit = (path, old_text, new_text) => call('edit_file', { path, old_text, new_text });
export const write = (path, content) => call('write_file', { path, content });
/** Two turns, since a model must have seen a file before it replaces it. */
export const overwrite = (path, content) => [read(path), write(path, content)];
export const shell = (command, more = {}) => call('run_command', { command, ...more });
export const runTests = call('run_tests');
export const done = call('finish', { status: 'done', summary: 'The discount is applied now.' });
export const blocked = call('finish', { status: 'blocked', summary: 'I cannot go on.' });
export const fix = edit(SOURCE_PATH, BUG, FIX);
export const unfix = edit(SOURCE_PATH, FIX, BUG);
export const addTest = write('test/discount.test.js', testFile(DISCOUNT_TEST));
/** Makes the sum test fail, and leaves the discount test alone. */
export const breakSum = edit(SOURCE_PATH, 'all + price', 'Math.max(all, price)');
