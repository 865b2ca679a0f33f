import assert from 'node:assert/strict';
import { tempFolder } from '../support/folders';
import { describeWithPackage, nodeProject, runIn } from '../support/toolchains';

/** The old source: it has bugs, and nothing called `added`. */
const LIBRARY = `exports.nothing = () => undefined;
exports.text = () => 'text';
exports.crashes = (options) => options.depth.value;
exports.callsWrongly = () => exports.typo();
exports.loadsWrongly = () => require('./typo');
exports.LIMITS = { depth: 3 };
exports.Queue = class Queue { size() { return 0; } };
`;

const WITH_ASSERT = {
  'lib.added()': 'missing-symbol',
  'added(1)': 'missing-symbol',
  'new lib.Added()': 'missing-symbol',
  'lib.map([1])': 'missing-symbol',
  'new Queue().added()': 'missing-symbol',
  'const queue = new Queue(); queue.at(0)': 'missing-symbol',
  'lib.ADDED.depth.toString()': 'missing-symbol',
  '[1].map(lib.added)': 'missing-symbol',
  'class Mine extends lib.Added {}': 'missing-symbol',
  'assert.ok(lib.added)': 'missing-symbol',
  "assert.ok(added, 'it is exported')": 'missing-symbol',
  "assert.ok('added' in lib)": 'missing-symbol',
  "assert.strictEqual(typeof lib.added, 'function')": 'missing-symbol',
  "assert.ok(typeof lib.added === 'function')": 'missing-symbol',
  "assert.strictEqual(typeof new Queue().added, 'function')": 'missing-symbol',
  'assert.notStrictEqual(lib.added, undefined)': 'missing-symbol',
  'assert.strictEqual(\nlib.ADDED,\n3)': 'missing-symbol',
  'assert.strictEqual(lib.added?.(1), 2)': 'missing-symbol',
  'assert.throws(() => lib.added(), RangeError)': 'missing-symbol',
  'assert.throws(() => lib.added(), /too deep/)': 'missing-symbol',
  "assert.throws(() => lib.added(), { message: 'too deep' })": 'missing-symbol',
  'assert.doesNotThrow(() => lib.added())': 'missing-symbol',
  'await assert.rejects(async () => lib.added(), /too deep/)': 'missing-symbol',
  "assert.ok(require('./lib').added)": 'missing-symbol',
  "assert.ok(lib.hasOwnProperty('added'))": 'missing-symbol',
  'assert.ok(Queue.prototype.added)': 'missing-symbol',
  'const empty = new Queue(); assert.ok(empty.added)': 'missing-symbol',
  "if (typeof lib.added !== 'function') {\nassert.fail('no');\n}": 'missing-symbol',
  "require('./added')": 'load',
  "if (!lib.nothing()) throw new Error('no')": 'failure',
  'assert.strictEqual(lib.LIMITS.width, 5)': 'failure',
  'lib.crashes({})': 'failure',
  'lib.callsWrongly()': 'failure',
  'lib.loadsWrongly()': 'failure',
  'assert.doesNotThrow(() => lib.callsWrongly())': 'failure',
  'assert.throws(() => lib.callsWrongly(), RangeError)': 'failure',
  'lib.nothing().length.toString()': 'failure',
  'const result = lib.nothing(); result.length.toString()': 'failure',
  'lib.text().map(String)': 'failure',
  'assert.strictEqual(lib.nothing(), 1)': 'failure',
  'assert.ok(lib.nothing())': 'failure',
  'const parsed = lib.text(); assert.strictEqual(parsed.size, 1)': 'failure',
  'assert.strictEqual(lib.LIMITS.depth, 5)': 'failure',
  "assert.strictEqual(typeof lib.nothing(), 'function')": 'failure',
};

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

const REQUIRES =
  "const assert = require('assert');\nconst lib = require('./lib');\nconst { added, Queue } = lib;\n";
const IMPORTS = "import * as lib from './lib';\nimport { added, Queue } from './lib';\n";

/** Runs each body as a test of its own, and compares the kinds of their failures with the table. */
async function assertKinds(table, head, run) {
  const tests = Object.keys(table).map(
    (body, at) => `test('${at}', async (${body.startsWith('t.') ? 't' : ''}) => {\n${body};\n});\n`,
  );
  const report = await run({ 'lib.js': LIBRARY, 'a.test.js': head + tests.join('') });
  const kinds = report.tests.map(({ name, failure }) => [
    Object.keys(table)[Number(name)],
    failure?.kind,
  ]);
  assert.deepEqual(Object.fromEntries(kinds), table);
}

describe('the kind of a JavaScript failure', () => {
  it('tells a new symbol from a bug under node:test', () => {
    const table = { ...WITH_ASSERT, "t.mock.method(lib, 'added')": 'missing-symbol' };
    return assertKinds(table, `const { test } = require('node:test');\n${REQUIRES}`, (files) =>
      runIn(tempFolder(files), 'node --test'),
    );
  });

  describeWithPackage('mocha', () => {
    it('tells a new symbol from a bug', () =>
      assertKinds(WITH_ASSERT, `const test = it;\n${REQUIRES}`, (files) =>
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
