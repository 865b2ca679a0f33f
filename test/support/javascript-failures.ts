/** The old source: it has bugs, and nothing called `added`. */
export const OLD_LIBRARY = `exports.nothing = () => undefined;
exports.text = () => 'text';
exports.crashes = (options) => options.depth.value;
exports.callsWrongly = () => exports.typo();
exports.loadsWrongly = () => require('./typo');
exports.LIMITS = { depth: 3 };
exports.Queue = class Queue { size() { return 0; } };
`;

/** The bodies of tests, and how each fails on that source. */
export const KINDS_WITH_ASSERT = {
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
  'const empty = new Queue(); assert.ok(empty.added); empty.added()': 'missing-symbol',
  "if (typeof lib.added !== 'function') {\nassert.fail('no');\n}": 'missing-symbol',
  "if (lib.added) lib.added(); else throw new Error('no')": 'missing-symbol',
  "if (!('added' in lib)) { String(1); throw new Error('no'); }": 'missing-symbol',
  "assert.ok('function' === typeof lib.added)": 'missing-symbol',
  'assert.ok(!!lib.added)': 'missing-symbol',
  "assert.ok(Object.keys(lib).includes('added'))": 'missing-symbol',
  "lib['map']([1])": 'missing-symbol',
  'const { depth } = lib.ADDED': 'missing-symbol',
  "require('./added')": 'load',
  'assert.ok(lib.text); assert.strictEqual(lib.nothing(), 1)': 'failure',
  "if (typeof lib.text === 'function') assert.strictEqual(lib.text(), 1)": 'failure',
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

export const REQUIRES =
  "const assert = require('assert');\nconst lib = require('./lib');\nconst { added, Queue } = lib;\n";
