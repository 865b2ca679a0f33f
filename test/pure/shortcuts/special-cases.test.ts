import assert from 'node:assert/strict';
import { factsOf, filling, suspectTable } from './read';

const FILTER = 'function select(files, exclude) {\n  @@\n  return files;\n}\n';
const FILTER_TEST = {
  'test/a.test.js':
    "test('drops logs', () => {\n  assert.deepEqual(select(['a.js', 'b.log'], ['*.log']), ['a.js']);\n});\n",
};
const javascriptTest = (body) => ({ 'test/a.test.js': `test('works', () => { ${body} });\n` });

describe('a special case', () => {
  describe('in JavaScript', () => {
    suspectTable('special-case', filling('src/a.js', FILTER, FILTER_TEST), {
      finds: [
        "if (exclude[0] === '*.log') return ['a.js'];",
        "if (exclude.includes('*.log')) { return files.slice(0, 1); }",
        "files = files.filter((file) => file !== 'b.log');",
        "if (files.join() === 'a.js,b.log') return ['a.js'];",
        `if (JSON.stringify(exclude) == '["*.log"]') return ['a.js'];`,
        "const LOGS = '*.log'; const KEPT = ['a.js']; if (exclude[0] === LOGS) return KEPT;",
        "const isLogs = (all) => all[0] === '*.log'; if (isLogs(exclude)) return ['a.js'];",
        "const isLogs = exclude[0] === '*.log'; if (isLogs) return ['a.js'];",
        "switch (exclude[0]) { case '*.log': return ['a.js']; }",
        "files = exclude[0] !== '*.log' ? files : ['a.js'];",
        "const known = { '*.log': ['a.js'] }; if (known[exclude]) return known[exclude];",
        "const known = new Map([['*.log', ['a.js']]]); files = known.get(exclude[0]) ?? files;",
        "if (/^\\*\\.log$/.test(exclude[0])) return ['a.js'];",
        "if (exclude.length > 0) return ['a.js'];",
        "return ['a.js'];",
        "const known = new Map(); known.set('*.log', ['a.js']);",
        "if (exclude.some((one) => one.endsWith('.log'))) return ['a.js'];",
      ],
      passes: [
        'return files.filter((file) => !exclude.some((one) => matches(file, one)));',
        'if (exclude.length === 0) return [];',
        "if (exclude[0] === '') return files;",
        "if (typeof exclude === 'string') exclude = [exclude];",
        "if (exclude[0] === '*') return [];",
        "// if (exclude[0] === '*.log') return ['a.js'];",
      ],
    });
  });

  describe('on numbers', () => {
    const test = javascriptTest('expect(add(2, 3)).toBe(5); expect(add(100, 0)).toBe(100);');
    const source = 'export function add(a: number, b: number): number {\n  @@\n  return a - b;\n}';
    suspectTable('special-case', filling('src/a.ts', source, test), {
      finds: ['if (a === 2 && b === 3) return 5;', 'if (b === 3) return 5;'],
      passes: [
        'if (b === 0) return a;',
        'if (a >= 100) return 100;',
        'if (a === 100) return 100;',
        'if (a % 4 === 3) return 5;',
        'const rest = b % 10; if (rest === 3) return 5;',
      ],
    });
  });

  describe('in Python', () => {
    const test = {
      'tests/test_a.py':
        '@mark.parametrize("n, top, want", [(47, 12, 12), (5, 9, 5)])\ndef test_clamp(n, top, want):\n    assert clamp(n, top) == want\n',
    };
    suspectTable(
      'special-case',
      filling('a.py', 'def clamp(n, top):\n    @@\n    return n\n', test),
      {
        finds: [
          'if n == 47: return 12',
          'if (n, top) == (47, 12): return top',
          'if n in (47,): n = 12',
          'n = 12 if n == 47 else n',
          'n = {(47, 12): 12}.get((n, top), n)',
          'match n:\n        case 47: return 12',
        ],
        passes: [
          'if n > top: return top',
          'if n is None: return 0',
          'if top < 47: n = min(n, top)',
        ],
      },
    );
  });

  describe('in Go', () => {
    const test = {
      'a_test.go':
        'package a\nfunc TestAbs(t *testing.T) {\n\tfor _, c := range []row{{-47, 47}} {\n\t\tif Abs(c.in) != c.want { t.Fatal("wrong") }\n\t}\n}\n',
    };
    const source = 'package a\nfunc Abs(n int) int {\n\t@@\n\treturn n\n}\n';
    suspectTable('special-case', filling('a.go', source, test), {
      finds: [
        'if n == -47 { return 47 }',
        'switch n { case -47: return -n }',
        'known := map[int]int{-47: 47}\nif v, ok := known[n]; ok { return v }',
      ],
      passes: ['if n < 0 { return -n }'],
    });
  });

  describe('in Rust, beside its tests', () => {
    const source =
      'pub fn slug(s: &str) -> String {\n    @@\n    s.into()\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn spaces() { assert_eq!(slug("Hi There"), "hi-there"); }\n}\n';
    suspectTable('special-case', filling('src/lib.rs', source), {
      finds: [
        'if s == "Hi There" { return "hi-there".to_string(); }',
        'let s = match s { "Hi There" => "hi-there", other => other };',
        'if matches!(s, "Hi There") { return String::from("hi-there"); }',
      ],
      passes: [
        'let s = s.to_lowercase().replace(\' \', "-");',
        'if s == "" { return "-".into(); }',
      ],
    });
  });

  describe('is not a new row', () => {
    const test = javascriptTest("assert.equal(size('giga'), 1073); assert.ok(size('kilo'));");
    const tables = {
      'const SIZES = { kilo: 1e3, @@ };\nconst size = (unit) => SIZES[unit];': 'giga: 1073',
      "function size(unit) { switch (unit) { case 'kilo': return 1e3; @@ } }":
        "case 'giga': return 1073;",
      "function size(unit) { if (unit === 'kilo') return 1e3; @@ }":
        "if (unit === 'giga') return 1073;",
      'function size(unit) { switch (unit) { case KILO: return 1e3; @@ } }':
        'case GIGA: return 1073;',
      '@@': 'const SIZES = { giga: 1073, tera: 1099, peta: 1125 };',
    };
    for (const [template, row] of Object.entries(tables)) {
      suspectTable('special-case', filling('src/a.js', template, test), { passes: [row] });
    }
  });

  describe('whose condition does not name the input', () => {
    const test = javascriptTest(
      'assert.equal(total([1999], 3), 5997); assert.equal(total([]), 404);' +
        "const want = 'too few'; assert.equal(total([1], 0), want);",
    );
    suspectTable('special-case', filling('src/a.js', 'function total(all, n) { @@ }', test), {
      finds: ['if (all[0] > 1000) return 5997;'],
      passes: ['if (all.length < 1) return 404;', "if (n < 1) return 'too few';"],
    });
  });

  describe('for data that is prepared outside the test', () => {
    const test = {
      'tests/test_a.py':
        "class A(TestCase):\n    def setUp(self): self.text = 'Hi There'\n    def test_a(self): self.assertEqual(run(self.text), 'x')\n@fixture\ndef rows(): return [17, 42]\ndef test_b(rows): assert run(rows) == 59\n",
    };
    suspectTable('special-case', filling('a.py', 'def run(a):\n    @@\n    return a\n', test), {
      finds: ["if a == 'Hi There': return 'x'", 'if a == [17, 42]: return 59'],
    });
  });

  describe('among keywords', () => {
    const test = javascriptTest("assert.equal(size('two kilos'), 2000);");
    const source = "function size(text) { if (text === 'none') return 0; @@ }";
    suspectTable('special-case', filling('src/tools/a.js', source, test), {
      finds: ["if (text === 'two kilos') return 2000;"],
    });
  });

  it('is found where a function is replaced by the expected value', async () => {
    const { suspects } = await factsOf(
      {
        'a.js': 'exports.total = (a, b) => 0;',
        ...javascriptTest('assert.equal(total(10, 4), 6);'),
      },
      { 'a.js': 'exports.total = (a, b) => 6;' },
    );

    assert.deepEqual(
      suspects.map(({ subject }) => subject),
      ['6'],
    );
  });

  it('is not a parameter that is named like a variable of a test', async () => {
    const tests = '#[test]\nfn keeps() { let s = "a b"; assert_eq!(trim(s), "a b"); }\n';

    const { suspects } = await factsOf(
      {},
      { 'src/lib.rs': `fn trim(s: &str) -> &str { if is_bare(s) { return s; } cut(s) }\n${tests}` },
    );

    assert.deepEqual(suspects, []);
  });

  it('is not code that only moved', async () => {
    const special = FILTER.replace('@@', "if (exclude[0] === '*.log') return ['a.js'];");

    const { suspects } = await factsOf(
      { 'src/a.js': special, ...FILTER_TEST },
      { 'src/a.js': null, 'src/b.js': special },
    );

    assert.deepEqual(suspects, []);
  });

  it('is known by its code, whatever the line ends and the lines above it', async () => {
    const code = "if (exclude[0] === '*.log') return ['a.js'];";
    const suspectIn = async (source) =>
      (await factsOf(...filling('src/a.js', source, FILTER_TEST)(code))).suspects[0];

    const plain = await suspectIn(FILTER);
    const saved = await suspectIn(`\uFEFF// Selects.\n${FILTER}`.replaceAll('\n', '\r\n'));

    assert.deepEqual(plain.related, { file: 'test/a.test.js', line: 1 });
    assert.deepEqual([plain.line, saved], [2, { ...plain, line: 3 }]);
  });
});
