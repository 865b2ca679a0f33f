import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { changedProject, toolchainCommand } from '../support/changed-project';
import { assertUnverified, assertVerified, checkOf } from '../support/project';
import {
  DISCOUNT_TEST,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../support/sample-project';
import { describeWithPackage } from '../support/toolchains';

const BROKEN_SUM = FIXED_SOURCE.replace('all + price', 'Math.max(all, price)');
/** For runners whose `test` is a global. */
const withGlobals = (...tests) =>
  testFile(...tests).replace("const { test } = require('node:test');", '');

describe('a proof under node:test', () => {
  it('runs the old source of a scoped workspace package', async () => {
    const byName = (text) => text.replace('../src/cart', '@shop/cart');
    const base = {
      '.gitignore': 'node_modules\n',
      'packages/cart/index.js': SOURCE,
      [TEST_PATH]: byName(testFile(SUM_TEST)),
    };
    const project = changedProject(
      base,
      {
        'packages/cart/index.js': FIXED_SOURCE,
        [TEST_PATH]: byName(testFile(SUM_TEST, DISCOUNT_TEST)),
      },
      'node --test',
    );
    mkdirSync(join(project.root, 'node_modules/@shop'), { recursive: true });
    symlinkSync(
      join(project.root, 'packages/cart'),
      join(project.root, 'node_modules/@shop/cart'),
      'junction',
    );

    assertVerified(await project.check());
  });

  it('asks for a file of its own where a new import stops a module, and takes the proof from there', async () => {
    const module = (names, ...tests) =>
      [
        `import assert from 'node:assert'; import { test } from 'node:test'; import { ${names} } from './cart.mjs';`,
        ...tests,
      ].join('\n');
    const source = (text) => text.replace('module.exports =', 'export');
    const change = {
      'cart.mjs': `${source(FIXED_SOURCE)}export const FREE = 0;\n`,
      'cart.test.mjs': module('total, FREE', SUM_TEST, DISCOUNT_TEST),
    };
    const project = changedProject(
      { 'cart.mjs': source(SOURCE), 'cart.test.mjs': module('total', SUM_TEST) },
      change,
      'node --test',
    );

    const asFix = await project.check({ kind: 'fix' });
    assert.match(checkOf(asFix, 'fix-proven').remedy.action, /a file of its own/);

    project.write({ 'discount.test.mjs': module('total', DISCOUNT_TEST) });
    assertVerified(await project.check({ kind: 'fix' }));
  });

  it('has the ignored .env in the copy, and other ignored inputs once they are named', async () => {
    const inputs = "require('node:fs').readFileSync('.env'); require('../build/rates.json');";
    const base = {
      ...UNCOVERED,
      '.gitignore': '.env\nbuild\n',
      '.env': 'A=1\n',
      'build/rates.json': '{}',
      [TEST_PATH]: testFile(inputs, SUM_TEST),
    };
    const project = changedProject(
      base,
      { [SOURCE_PATH]: FIXED_SOURCE, [TEST_PATH]: testFile(inputs, SUM_TEST, DISCOUNT_TEST) },
      'node --test',
    );

    assert.match(checkOf(await project.check(), 'tests-intact').detail, /lacks the ignored `build/);
    assertVerified(await project.check({ carry: ['build/rates.json'] }));
  });
});

describeWithPackage('mocha', () => {
  it('catches a broken test that .only hides', async () => {
    const spec = (...tests) => withGlobals(...tests.map((test) => test.replace(/^test/, 'it')));
    const change = {
      [SOURCE_PATH]: BROKEN_SUM,
      [TEST_PATH]: spec(SUM_TEST, DISCOUNT_TEST.replace('test(', 'test.only(')),
    };

    const run = await changedProject(
      { ...UNCOVERED, [TEST_PATH]: spec(SUM_TEST) },
      change,
      toolchainCommand('mocha'),
    ).check();

    assertUnverified(run, { 'tests-pass': 'pass', 'fix-proven': 'pass', 'tests-intact': 'fail' });
  });
});

describeWithPackage('jest', () => {
  const jest = `${toolchainCommand('jest')} -i`;

  it('catches a new mock that turns a broken test green', async () => {
    const base = {
      'package.json': '{}',
      '.gitignore': 'node_modules\n',
      'node_modules/rate/index.js': 'module.exports = 1;',
      [SOURCE_PATH]: SOURCE,
      [TEST_PATH]: withGlobals(SUM_TEST),
    };
    const change = {
      [SOURCE_PATH]: FIXED_SOURCE.replace('sum - discount', "sum - discount + require('rate')"),
      'test/discount.test.js': withGlobals(DISCOUNT_TEST),
      '__mocks__/rate.js': 'module.exports = 0;',
    };

    assertUnverified(await changedProject(base, change, jest).check(), {
      'tests-pass': 'pass',
      'tests-intact': 'fail',
    });
  });

  it('takes a regenerated snapshot for a proof only once the user accepts it', async () => {
    const path = 'test/__snapshots__/cart.test.js.snap';
    const snapshot = (value) =>
      `// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[\`total 1\`] = \`${value}\`;\n`;
    const base = {
      'package.json': '{}',
      [SOURCE_PATH]: SOURCE,
      [TEST_PATH]: withGlobals("test('total', () => expect(total([10], 4)).toMatchSnapshot());"),
      [path]: snapshot(10),
    };
    const project = changedProject(
      base,
      { [SOURCE_PATH]: FIXED_SOURCE, [path]: snapshot(6) },
      jest,
    );

    assertUnverified(await project.check(), {
      'tests-pass': 'pass',
      'fix-proven': 'fail',
      'tests-intact': 'fail',
    });
    assertVerified(await project.verify({ decisions: { acceptTestChanges: [path] } }));
  });
});
