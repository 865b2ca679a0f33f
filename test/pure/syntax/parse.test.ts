import assert from 'node:assert/strict';
import { parseSource, stringValue, tokensOf } from '../../../src/core/syntax';

const FUNCTIONS = {
  'a.js': 'function f() { return <b>{"é😀\\n"}</b>; }',
  'a.ts': 'function f(): string { return <string>"é😀\\n"; }',
  'a.tsx': 'function f(): Node { return <b>{"é😀\\n"}</b>; }',
  'flow.js': 'function f(a: ?number): string { return "é😀\\n"; }',
  'a.py': 'def f():\n    return "é😀\\n"\n',
  'a.go': 'package a\nfunc f() string { return "é😀\\n" }\n',
  'a.rs': 'fn f() -> Text { "é😀\\n" }',
  'A.java': 'class A { String f() { return "é😀\\n"; } }',
};

describe('parseSource', () => {
  it('reads each language, also when the grammars load at once', async () => {
    const results = await Promise.all(
      Object.entries(FUNCTIONS).map(([path, text]) => parseSource(path, text)),
    );

    for (const { root, errors } of results) {
      assert.equal(errors.length, 0, root.text);
      assert.deepEqual(tokensOf(root).map(stringValue).filter(Boolean), ['é😀\\n']);
    }
  });

  it('says that a language has no grammar', async () => {
    assert.deepEqual(await parseSource('a.rb', 'puts 1'), { status: 'no-grammar' });
  });

  it('keeps a syntax error to its own corner', async () => {
    const { root, errors } = await parseSource('a.js', 'good();\nfunction bad() { a b c; }\n');

    assert.deepEqual(
      root.namedChildren.map(({ hasError }) => hasError),
      [false, true],
    );
    assert.equal(errors[0].startLine, 2);
  });

  it('gives up on what is too long or too deep, and reads the next file', async () => {
    const deep = `a = ${'['.repeat(20_000)}${']'.repeat(20_000)};`;

    assert.equal((await parseSource('a.js', 'a;'.repeat(600_000))).status, 'too-large');
    assert.equal((await parseSource('a.js', deep)).status, 'too-large');
    assert.equal((await parseSource('a.js', 'next();')).root.text, 'next();');
  });
});
