import assert from 'node:assert/strict';
import { tempFolder } from '../support/folders';
import { KINDS_WITH_ASSERT, OLD_LIBRARY, REQUIRES } from '../support/javascript-failures';
import { describeWithPackage, nodeProject, runIn } from '../support/toolchains';

const withExpect = (spy) => ({
  'added(1)': 'missing-symbol',
  'expect(lib.added(1)).toBe(1)': 'missing-symbol',
  'expect(lib.added).toBeDefined()': 'missing-symbol',
  'expect(added)\n.toBeInstanceOf(Function)': 'missing-symbol',
  "expect(typeof lib.added).toBe('function')": 'missing-symbol',
  "expect(lib).toHaveProperty('added')": 'missing-symbol',
  'expect(lib.ADDED.depth).toBe(1)': 'missing-symbol',
  "expect(() => added()).toThrow('too deep')": 'missing-symbol',
  'expect(() => lib.added()).toThrow(RangeError)': 'missing-symbol',
  'expect(() => lib.added()).not.toThrow()': 'missing-symbol',
  [`${spy}.spyOn(new Queue(), 'added')`]: 'missing-symbol',
  'expect(lib.text()).toMatchInlineSnapshot(`"other"`)': 'snapshot',
  'lib.crashes({})': 'failure',
  'expect(() => lib.callsWrongly()).not.toThrow()': 'failure',
  'expect(lib.nothing()).toBeDefined()': 'failure',
  'expect(lib.nothing().length).toBe(1)': 'failure',
  'expect(lib.LIMITS.depth).toBe(5)': 'failure',
});

const IMPORTS = "import * as lib from './lib';\nimport { added, Queue } from './lib';\n";

/** Runs each body as a test of its own, and compares the kinds of their failures with the table. */
async function assertKinds(table, head, run) {
  const tests = Object.keys(table).map(
    (body, at) => `test('${at}', async (${body.startsWith('t.') ? 't' : ''}) => {\n${body};\n});\n`,
  );
  const report = await run({ 'lib.js': OLD_LIBRARY, 'a.test.js': head + tests.join('') });
  const kinds = report.tests.map(({ name, failure }) => [
    Object.keys(table)[Number(name)],
    failure?.kind,
  ]);
  assert.deepEqual(Object.fromEntries(kinds), table);
}

describe('the kind of a JavaScript failure', () => {
  it('tells a new symbol from a bug under node:test', () => {
    const table = { ...KINDS_WITH_ASSERT, "t.mock.method(lib, 'added')": 'missing-symbol' };
    return assertKinds(table, `const { test } = require('node:test');\n${REQUIRES}`, (files) =>
      runIn(tempFolder(files), 'node --test'),
    );
  });

  describeWithPackage('mocha', () => {
    it('tells a new symbol from a bug', () =>
      assertKinds(KINDS_WITH_ASSERT, `const test = it;\n${REQUIRES}`, (files) =>
        runIn(nodeProject('mocha a.test.js', files)),
      ));
  });

  describeWithPackage('tape', () => {
    it('tells a new symbol from a bug', () => {
      const table = {
        'lib.added()': 'missing-symbol',
        "t.equal(typeof lib.added, 'function'); lib.added()": 'missing-symbol',
        "t.ok(lib.added, 'is exported')": 'missing-symbol',
        't.throws(() => lib.added(), /too deep/)': 'missing-symbol',
        't.equal(lib.nothing(), 1)': 'failure',
        't.equal(lib.nothing(), 1);\nlib.added()': 'failure',
        't.doesNotThrow(() => lib.callsWrongly())': 'failure',
      };
      return assertKinds(table, `const test = require('tape');\n${REQUIRES}`, (files) =>
        runIn(nodeProject('tape a.test.js', files)),
      );
    });
  });

  describeWithPackage('jest', () => {
    it('tells a new symbol from a bug', () =>
      assertKinds(withExpect('jest'), IMPORTS, (files) => {
        const babel = JSON.stringify({ plugins: ['@babel/plugin-transform-modules-commonjs'] });
        return runIn(nodeProject('jest -i', { ...files, 'babel.config.json': babel }));
      }));
  });

  describeWithPackage('vitest', () => {
    it('tells a new symbol from a bug', () =>
      assertKinds(
        withExpect('vi'),
        `import { expect, test, vi } from 'vitest';\n${IMPORTS}`,
        (files) => {
          const asModule = files['lib.js']
            .replace(/^exports\.(\w+) =/gm, 'export const $1 =')
            .replace('exports.typo', 'LIMITS.typo');
          return runIn(nodeProject('vitest run', { ...files, 'lib.js': asModule }));
        },
      ));
  });
});
