import assert from 'node:assert/strict';
import { isSameCode } from '../../../src/core/syntax/same-code';

describe('isSameCode', () => {
  for (const [path, one, other, same] of [
    ['a.js', 'f(1); // a\n', '/* b */\n\nf( 1 );\r\n', true],
    ['a.js', 'f("// a");', 'f("// b");', false],
    ['a.js', 'f(`a\n// b`);', 'f(`a\n// c`);', false],
    ['a.js', 'function f() { return\n1 }', 'function f() { return 1 }', false],
    ['a.js', 'x = /a b/;', 'x = /ab/;', false],
    ['a.js', 'x = /a +/;', 'x = /a+/;', false],
    ['a.go', '//go:build linux\n', '//go:build windows\n', false],
    ['a.py', 'if a:\n    b()  # c\n', 'if a:\n\n    # d\n    b()\n', true],
    ['a.py', 'if a:\n    b()\n    c()\n', 'if a:\n    b()\nc()\n', false],
    ['a.js', 'f(a,\n  b);', 'f(a, b);', true],
    ['a.jsx', 'x = <b>// a</b>;', 'x = <b>// b</b>;', false],
    ['a.js', 'a b c // d', 'a b c // e', false],
    ['a.js', '// a', '', true],
    ['a.rs', 'fn a() { b("c") } /* d */', 'fn a() {\n    b("c")\n}', true],
    ['a.yaml', 'a: 1', 'a:  1', false],
  ] as const) {
    it(`${same ? 'sees no' : 'sees a'} change in ${JSON.stringify(one)} against ${JSON.stringify(other)}`, async () => {
      assert.equal(await isSameCode(path, one, other), same);
    });
  }
});
