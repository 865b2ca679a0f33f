import assert from 'node:assert/strict';
import { findSourceSearches } from '../../../src/core/evidence/source-text';
import { layoutsOf } from './layouts';

const FILES = ['src/cart.js', 'calc.py', 'pkg/calc.go', 'src/lib.rs', 'src/main/java/Calc.java'];
const exists = async (path) => FILES.includes(path);

const READ_CART = "const text = readFileSync('src/cart.js', 'utf8');";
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
  const ranges = await findSourceSearches(path, text, exists);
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
