import assert from 'node:assert/strict';
import { renameTests } from '../../../src/core/syntax/renaming';

type Versions = Record<string, [string | null, string | null]>;

const filesOf = (versions: Versions) =>
  Object.entries(versions).map(([path, [before, after]]) => ({ path, before, after }));

/** The original of the one test file, as it is run on the new source. */
async function originalOf(source: Versions, path: string, before: string, after: string) {
  const { files } = await renameTests(filesOf(source), filesOf({ [path]: [before, after] }));
  return files[0]?.text ?? before;
}

const swapped = (text: string, ...pairs: string[]) =>
  pairs.reduce((result, pair) => result.replaceAll(...(pair.split('>') as [string, string])), text);

describe('the renaming of a refactoring', () => {
  const FOLLOWED = [
    {
      what: 'a function of CommonJS',
      source: ['src/a.js', 'function select() {}\nmodule.exports = { select };'],
      test: [
        'test/a.test.js',
        "const { select } = require('../src/a');\nassert.ok(`${select(1)}`);",
      ],
      renames: ['select>pick'],
    },
    {
      what: 'a class with its method and field, in a file with a BOM and CRLF',
      source: ['src/a.ts', 'export class Cart { size = 0; total() {} }'],
      test: [
        'a.test.ts',
        "\uFEFFimport { type Cart } from './src/a';\r\nexpect(new Cart().total()).toBe(c.size);\r\n",
      ],
      renames: ['Cart>Basket', 'total>sum', 'size>count'],
    },
    {
      what: 'a name that a spy takes as text',
      source: ['src/a.js', 'exports.load = () => {};'],
      test: ['a.test.js', "jest.spyOn(a, 'load'); a.load();"],
      renames: ['load>fetch'],
    },
    {
      what: 'a function, its keyword and a patch of it in Python',
      source: ['pkg/a.py', 'def select(files, skip=None):\n    pass\n'],
      test: [
        'test_a.py',
        "from pkg.a import select\n@patch('pkg.a.select')\ndef test_a():\n    assert select([], skip=1)\n",
      ],
      renames: ['select>pick', 'skip>ignore'],
    },
    {
      what: 'a type, its field, its method and an example in Go',
      source: ['a.go', 'package a\ntype Cart struct { Size int }\nfunc (c *Cart) Total() {}\n'],
      test: [
        'a_test.go',
        'package a\nfunc ExampleCart_Total() { c := Cart{Size: 1}; c.Total() }\n',
      ],
      renames: ['Cart>Basket', 'Size>Count', 'Total>Sum'],
    },
    {
      what: 'a function and a variant within a macro of Rust',
      source: ['src/lib.rs', 'pub enum Level { Low }\npub fn level() {}\n'],
      test: [
        'tests/a.rs',
        'use a::{level, Level};\n#[test]\nfn t() { assert_eq!(level(), Level::Low); }\n',
      ],
      renames: ['level>grade', 'Low>Least'],
    },
    {
      what: 'a method of Java',
      source: ['Cart.java', 'class Cart { int total() { return 0; } }'],
      test: ['CartTest.java', 'class CartTest { @Test void t() { assertEquals(0, c.total()); } }'],
      renames: ['total>sum'],
    },
  ];
  for (const { what, source, test, renames } of FOLLOWED) {
    it(`follows ${what}`, async () => {
      const present = swapped(test[1], ...renames);
      const change: Versions = { [source[0]]: [source[1], swapped(source[1], ...renames)] };
      assert.equal(await originalOf(change, test[0], test[1], present), present);
    });
  }

  const MOVED = [
    ['src/a.js', 'src/deep/b.js', 'a.test.js', "const a = require('./src/a');", 'src/a>src/deep/b'],
    [
      'src/a.ts',
      'src/b/index.ts',
      'a.test.ts',
      "import { x } from './src/a.js';",
      'a.js>b/index.js',
    ],
    ['src/a.js', 'src/b.js', 'x.test.js', "proxyquire('./src/x', { './a': stub });", './a>./b'],
    ['pkg/old.py', 'pkg/new.py', 'test_a.py', 'from pkg import old\nassert old.x()\n', 'old>new'],
    ['pkg/old.py', 'pkg/core/old.py', 'test_a.py', 'from pkg.old import x\n', 'pkg.>pkg.core.'],
    [
      'old/a.go',
      'fresh/a.go',
      'a_test.go',
      'package a\nimport "m/old"\nvar _ = old.X\n',
      'old>fresh',
    ],
    ['src/old.rs', 'src/fresh.rs', 'tests/a.rs', 'use a::old::*;\n', 'old>fresh'],
  ];
  for (const [from, to, path, text, rename] of MOVED) {
    it(`follows ${from} to ${to}`, async () => {
      const present = swapped(text, rename);
      const source: Versions = { [from]: ['', null], [to]: [null, ''] };
      assert.equal(await originalOf(source, path, text, present), present);
    });
  }

  it('splits an import whose names have gone to two files', async () => {
    const source: Versions = {
      'a.py': ['def one(): pass\ndef two(): pass\n', 'def one(): pass\n'],
      'b.py': [null, 'def two(): pass\n'],
    };
    const present = 'from a import one\nfrom b import two as second\n';
    const original = await originalOf(
      source,
      'test_a.py',
      'from a import one, two as second\n',
      present,
    );
    assert.equal(original, 'from a import one; from b import two as second\n');
  });

  it('moves a test file, and keeps what it expected', async () => {
    const text = "const { x } = require('../src/a');\ntest('x', () => assert.equal(x(), 1));";
    const present = swapped(text, '../>../../', '1>2');
    const { files } = await renameTests(
      [],
      filesOf({ 'test/a.js': [text, null], 'test/unit/a.js': [null, present] }),
    );
    assert.deepEqual(files, [
      { from: 'test/a.js', to: 'test/unit/a.js', text: swapped(text, '../>../../') },
    ]);
  });

  it("renames a test's title, unless a snapshot is stored under it", async () => {
    const source: Versions = { 'a.js': ['exports.load = 1;', 'exports.fetch = 1;'] };
    const titled = (matcher) => `test('load works', () => expect(a.load).${matcher}());`;
    const original = (text) => originalOf(source, 'a.test.js', text, swapped(text, 'load>fetch'));

    assert.match(await original(titled('toBeTruthy')), /'fetch works'/);
    assert.match(await original(titled('toMatchSnapshot')), /'load works'.*a\.fetch/);
  });

  it('leaves a use of the same word that means something else', async () => {
    const source: Versions = { 'a.js': ['exports.parse = () => {};', 'exports.read = () => {};'] };
    const present = "a.read(JSON.parse('1'));";
    assert.equal(
      await originalOf(source, 'a.test.js', "a.parse(JSON.parse('1'));", present),
      present,
    );
  });

  const BENT = [
    [
      'a string that holds the name',
      'exports.low = () => {};',
      'low>high',
      "assert.equal(x(), 'low');",
    ],
    ['what a mock returns', 'exports.low = () => {};', 'low>high', "jest.mock('./b', 'low');"],
    [
      'the key of a result',
      'exports.x = () => ({ low: 1 });',
      'low>high',
      'assert.deepEqual(x(), { low: 1 });',
    ],
    [
      'a local variable',
      'function x() { const low = 1; }',
      'low>high',
      'assert.equal(x(), a.low);',
    ],
    ['a member, by a parameter', 'function x({ low }) {}', 'low>high', 'assert.equal(x(), a.low);'],
    [
      'to a name that the test has',
      'exports.low = 1;',
      'low>found',
      'const found = x(); assert.equal(found, low);',
    ],
    ['a matcher', 'exports.equal = () => {};', 'equal>notEqual', 'assert.equal(x(), 1);'],
  ];
  for (const [what, code, rename, test] of BENT) {
    it(`never renames ${what}`, async () => {
      const source: Versions = { 'a.js': [code, swapped(code, rename)] };
      assert.equal(await originalOf(source, 'a.test.js', test, swapped(test, rename)), test);
    });
  }

  const LEVELS = 'export const LOW = 1; export const HIGH = 2;';
  const LEVEL_TEST = "import { LOW, x } from './a';\nassert.equal(x(), LOW);";
  const PASSED_OFF = [
    ['another name that existed', 'export const HIGH = 2;', 'LOW>HIGH'],
    ['a new name beside the old one', `${LEVELS} export const MID = 3;`, 'LOW>MID'],
    ['another name under the old alias', `${LEVELS} let y;`, '{ LOW>{ HIGH as LOW'],
    ['a copy in another file', `${LEVELS} let y;`, './a>./b'],
  ];
  for (const [what, code, rename] of PASSED_OFF) {
    it(`does not take ${what} for the old name`, async () => {
      const source: Versions = { 'a.js': [LEVELS, code], 'b.js': [null, 'export const LOW = 2;'] };
      if (!rename.includes('./b')) delete source['b.js'];
      assert.equal(
        await originalOf(source, 'a.test.js', LEVEL_TEST, swapped(LEVEL_TEST, rename)),
        LEVEL_TEST,
      );
    });
  }

  it('gives no two names the same new one', async () => {
    const source: Versions = { 'a.js': [LEVELS, 'export const ANY = 1;'] };
    const test = 'assert.equal(x(1), a.LOW); assert.equal(x(2), a.HIGH);';
    const original = await originalOf(
      source,
      'a.test.js',
      test,
      swapped(test, 'LOW>ANY', 'HIGH>ANY'),
    );
    assert.equal(original, swapped(test, 'LOW>ANY'));
  });

  it("leaves Go's way to fail a test", async () => {
    const code = 'package a\nfunc (e E) Error() {}\n';
    const test = 'package a\nfunc TestA(t *testing.T) { if e.Error() != "" { t.Error("no") } }\n';
    const source: Versions = { 'a.go': [code, swapped(code, 'Error>Log')] };
    const original = await originalOf(source, 'a_test.go', test, swapped(test, 'Error>Log'));
    assert.equal(original, swapped(test, 'e.Error>e.Log'));
  });
});
