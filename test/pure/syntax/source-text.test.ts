import assert from 'node:assert/strict';
import { findSourceSearches } from '../../../src/core/evidence/source-text';
import { layoutsOf } from './layouts';

const FILES = ['src/cart.js', 'calc.py', 'pkg/calc.go', 'src/lib.rs', 'src/main/java/Calc.java'];
const exists = async (path) => FILES.includes(path);

const READ_CART = "const text = readFileSync('src/cart.js', 'utf8');";
const READ_HELPER = "const read = (file) => readFileSync(join(__dirname, '..', file), 'utf8');";
const js = (...lines) => ['test/a.test.js', lines.join('\n')];
const python = (...lines) => ['tests/test_a.py', lines.join('\n')];
const go = (...lines) => ['pkg/a_test.go', `package a\nfunc TestA() {\n${lines.join('\n')}\n}\n`];
const rust = (...lines) => ['tests/a.rs', `#[test]\nfn a() {\n${lines.join('\n')}\n}\n`];
const java = (...lines) => [
  'src/test/java/ATest.java',
  `class A { void a() {\n${lines.join('\n')}\n} }`,
];

/** In each, the word `here` stands where a runner would report the failure. */
const SEARCHES = [
  js(READ_HELPER, "assert.ok(read('src/cart.js').includes(here));"),
  js(
    READ_HELPER,
    "function has(word) { return read('src/cart.js').includes(word); }",
    'assert.ok(has(here));',
  ),
  js(
    READ_HELPER,
    'function demand(file) {',
    'assert.match(read(file), here);',
    '}',
    "demand('src/cart.js');",
  ),
  js(READ_CART, "assert.ok(text.split('function')[1].toLowerCase().includes(here));"),
  js(
    "const { total } = require('../src/cart');",
    'total([]);',
    'assert.match(total.toString(), here);',
  ),
  js(
    "import * as cart from '../src/cart';",
    'cart.total([]);',
    'expect(String(cart.total)).toContain(here);',
  ),
  js(
    "const { total } = require('../src/cart');",
    "const lines = String(total).split('{').map((line) => line.trim());",
    "assert.strictEqual(lines[2], 'const fixed = true;', here);",
  ),
  python('lines = inspect.getsource(clamp).splitlines()', 'assert lines[1] == "fixed = 1", here'),
  js("assert.ok(!existsSync(__dirname + '/../src/legacy.js'), here);"),
  python(
    '@pytest.fixture',
    'def source():',
    '    return Path(calc.__file__).read_text()',
    'def test_a(source):',
    '    assert here in source',
  ),
  python(
    'def read(name):',
    '    with open(name) as file:',
    '        return file.read()',
    'assert here in read("calc.py")',
  ),
  js(
    "const text = fs.readFileSync(path.join(__dirname, '..', 'src', 'cart.js'), 'utf8');",
    "assert.ok(text.includes('- discount'), here);",
  ),
  js(
    "const file = new URL('../src/cart.js', import.meta.url);",
    'const text = await readFile(file);',
    'expect(text).toContain(here);',
  ),
  js("assert.match(readFileSync('src/cart.js', 'utf8'), /x/, here);"),
  js("assert.ok(readFileSync(require.resolve('../src/cart')).toString().includes(here));"),
  js('assert.ok(/x/.test(readFileSync(`${__dirname}/../src/cart.js`)), here);'),
  js(
    'let text;',
    "before(() => { text = readFileSync('src/cart.js', 'utf8'); });",
    "it('a', () => { assert.match(text, here); });",
  ),
  python('with open("calc.py") as file:', '    text = file.read()', 'assert here in text'),
  python('assert here not in inspect.getsource(clamp)'),
  python('text = Path("calc.py").read_text()', 'self.assertIn(here, text)'),
  python('assert here in (Path(__file__).parent.parent / "calc.py").read_text()'),
  python('assert here in open(calc.__file__).read()'),
  go(
    'text, _ := os.ReadFile("calc.go")',
    'if !strings.Contains(string(text), "min(") {',
    't.Fatal(here)',
    '}',
  ),
  rust('let text = include_str!("../src/lib.rs");', 'assert!(text.contains(here));'),
  rust('assert!(fs::read_to_string("src/lib.rs").unwrap().contains(here));'),
  java(
    'String text = Files.readString(Path.of("src/main/java/Calc.java"));',
    'assertTrue(text.contains(here));',
  ),
];

const OTHER_USES = [
  js(READ_CART, 'assert.strictEqual(generate(), text, here);'),
  js(READ_CART, "assert.equal(text.split(';').map((line) => kindOf(line))[0], 'call', here);"),
  js(READ_HELPER, "assert.ok(read('README.md').includes(here));"),
  js(
    "const built = (file) => minify(readFileSync(file, 'utf8'));",
    "assert.match(built('src/cart.js'), here);",
  ),
  js('const again = (file) => again(readFileSync(file));', "assert.match(again('a'), here);"),
  js("const { ZERO } = require('../src/cart');", 'assert.match(ZERO.toString(), here);'),
  js("const render = compile('a');", 'render();', 'assert.match(render.toString(), here);'),
  js("assert.ok(existsSync(join(root, 'src/cart.js')), here);"),
  python(
    '@pytest.fixture',
    'def page():',
    '    return render(open("calc.py").read())',
    'def test_a(page):',
    '    assert here in page',
  ),
  js(READ_CART, 'assert.match(minify(text), here);'),
  js(READ_CART, 'assert.ok(minify(text).includes(here));'),
  js(READ_CART, 'expect(generate()).toBe(text, here);'),
  js(READ_CART, 'outputs.forEach((text) => { assert.match(text, here); });'),
  js(READ_CART, 'assert.match(text, /x/);', 'assert.equal(total(), here);'),
  js("const text = minify(readFileSync('src/cart.js', 'utf8'));", 'assert.match(text, here);'),
  js("const text = readFileSync('out/cart.js', 'utf8');", 'assert.match(text, here);'),
  js("const text = readFileSync(join(output, 'src/cart.js'));", 'assert.match(text, here);'),
  js(`// ${READ_CART}`, 'assert.match(text, here);'),
  python('text = open("calc.py").read()', 'text = render(1)', 'assert here in text'),
  python('assert here in (tmp_path / "calc.py").read_text()'),
];

async function isSearchedHere(path, text) {
  const line = text.split('\n').findIndex((each) => /\bhere\b/.test(each)) + 1;
  const ranges = await findSourceSearches(path, text, {
    exists,
    deleted: new Set(['src/legacy.js']),
    isFunction: async (name) => name === 'total',
  });
  return ranges.some(({ first, last }) => first <= line && line <= last);
}

describe('a search of the text of the source', () => {
  for (const [cases, expected] of [
    [SEARCHES, true],
    [OTHER_USES, false],
  ] as const) {
    for (const [path, text] of cases) {
      it(`is ${expected ? '' : 'not '}seen in any layout of ${JSON.stringify(text)}`, async () => {
        for (const layout of await layoutsOf(path, text)) {
          assert.equal(await isSearchedHere(path, layout), expected, layout);
        }
      });
    }
  }

  it('is suspected in all of a file that is too large to parse', async () => {
    const [path, text] = js(READ_CART, `// ${'x'.repeat(1_000_000)}`, 'check(here);');

    assert.equal(await isSearchedHere(path, text), true);
  });
});
