import assert from 'node:assert/strict';
import { searchesSource } from '../../../src/core/evidence/source-text';

const isSource = (path) =>
  Promise.resolve(['src/cart.js', 'calc.py', 'test/calc.go', 'src/lib.rs'].includes(path));

describe('a search of the text of the source', () => {
  for (const [searches, ...lines] of [
    [
      true,
      "const text = fs.readFileSync(path.join(__dirname, '..', 'src', 'cart.js'), 'utf8');",
      "assert.ok(text.includes('- discount'));",
    ],
    [
      true,
      "const file = new URL('../src/cart.js', import.meta.url);",
      'const text = await readFile(file);',
      "expect(text).toContain('x');",
    ],
    [true, "assert.match(readFileSync('src/cart.js', 'utf8'), /x/);"],
    [true, "assert.ok(readFileSync('src/cart.js', 'utf8').includes('x'));"],
    [true, 'with open("calc.py") as file:', '    text = file.read()', 'assert "min(" in text'],
    [true, 'assert "min(" in inspect.getsource(clamp)'],
    [true, 'text = Path("calc.py").read_text()', 'self.assertIn("min(", text)'],
    [
      true,
      'text, _ := os.ReadFile("calc.go")',
      'if !strings.Contains(string(text), "min(") {',
      't.Fatal("no")',
    ],
    [true, 'let text = include_str!("../src/lib.rs");', 'assert!(text.contains("min("));'],
    [
      false,
      "const text = readFileSync('src/cart.js', 'utf8');",
      'assert.match(minify(text), /x/);',
    ],
    [
      false,
      "const text = readFileSync('src/cart.js', 'utf8');",
      "assert.ok(minify(text).includes('x'));",
    ],
    [
      false,
      "const text = minify(readFileSync('src/cart.js', 'utf8'));",
      'assert.match(text, /x/);',
    ],
    [false, "const text = readFileSync('out/cart.js', 'utf8');", 'assert.match(text, /x/);'],
    [
      false,
      "const text = readFileSync(join(output, 'src/cart.js'), 'utf8');",
      'assert.match(text, /x/);',
    ],
    [false, 'text = open("calc.py").read()', 'text = render(1)', 'assert "x" in text'],
    [false, "const text = readFileSync('src/cart.js', 'utf8');", 'expect(generate()).toBe(text);'],
  ] as const) {
    it(`is ${searches ? '' : 'not '}seen in ${lines.join(' ')}`, async () => {
      assert.equal(await searchesSource([...lines], 'test/a.test', isSource), searches);
    });
  }
});
