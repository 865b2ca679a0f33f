import assert from 'node:assert/strict';
import { compareCode } from '../../../src/core/syntax/same-code';

const python = (docstring) => `def f():\n    """${docstring}"""\n    return 1\n`;
const rust = (...lines) => `${lines.map((line) => `/// ${line}\n`).join('')}pub fn f() {}\n`;
const example = (output) =>
  `package a\nfunc ExampleF() {\n\tF()\n\t// Output:\n\t// ${output}\n}\n`;
const cgo = (code) => `package a\n\n// int f() { return ${code}; }\nimport "C"\n`;

describe('a changed comment', () => {
  for (const [expected, path, one, other] of [
    ['comments', 'a.js', '/** @param {string} a */\nf();', '/** @param {number} a */\r\nf();'],
    ['comments', 'a.js', 'f();', '// eslint complains of a global here\nf();'],
    ['comments', 'a.py', python('One.'), python('Two.')],
    ['comments', 'a.py', 'def f():\n    return 1\n', python('New.')],
    [
      'comments',
      'a.py',
      python('One.\n\n    >>> f()\n    1\n'),
      python('Two.\n\n    >>> f()\n    1'),
    ],
    [
      'comments',
      'a.go',
      'package a\n// One.\nfunc F() {}\n',
      'package a\n// Two: 2.\nfunc F() {}\n',
    ],
    ['comments', 'a.rs', rust('One.', '```', 'f();', '```'), rust('Two.', '```', 'f();', '```')],
    ['comments', 'a.rs', rust('```text', 'a', '```'), rust('```text', 'b', '```')],
    ['examples', 'a.py', python('>>> f()\n    1\n'), python('>>> f()\n    2\n')],
    ['examples', 'a.rs', rust('```', 'f();', '```'), rust('```ignore', 'f();', '```')],
    ['code', 'a.js', 'f();', '// eslint-disable-next-line no-undef\nf();'],
    ['code', 'a.js', 'x = f();', 'x = /* @__PURE__ */ f();'],
    ['code', 'a.js', 'f();', '/* c8 ignore next */\nf();'],
    ['code', 'a.js', 'f();', '/** @jest-environment jsdom */\nf();'],
    [
      'code',
      'a.js',
      '// @ts-check\n/** @type {A} */\nlet a;',
      '// @ts-check\n/** @type {B} */\nlet a;',
    ],
    ['code', 'a.ts', 'f();', '// @ts-expect-error\nf();'],
    ['code', 'a.py', 'f()\n', 'f()  # type: ignore\n'],
    ['code', 'a.py', 'f()\n', 'f()  # noqa: F821\n'],
    ['code', 'a.py', '"""Usage: a"""\ndocopt(__doc__)\n', '"""Usage: b"""\ndocopt(__doc__)\n'],
    ['code', 'a.py', 'f"{a()}"\n', 'f"{b()}"\n'],
    ['code', 'a.go', 'package a\nvar a int\n', 'package a\nvar a int //nolint\n'],
    ['code', 'a_test.go', example('1'), example('2')],
    ['code', 'a.go', cgo('1'), cgo('2')],
    ['unread', 'a.c', '// a', '// b'],
  ]) {
    it(`counts as ${expected} in ${JSON.stringify(other)}`, async () => {
      assert.equal((await compareCode(path, one, other)).type, expected);
    });
  }

  for (const [isForLinters, path, one, other] of [
    [true, 'a.go', 'package a\nvar a int //nolint:unused\n', 'package a\nvar a int\n'],
    [true, 'a.py', 'f()\n', 'f()  # noqa: F821\n'],
    [true, 'a.ts', 'f();', '// @ts-expect-error\nf();'],
    [undefined, 'a.py', 'f()\n', 'g()  # noqa: F821\n'],
    [undefined, 'a.go', 'package a\n', '//go:build linux\n\npackage a\n'],
    [undefined, 'a.js', 'x = f();', 'x = /* @__PURE__ */ f();'],
  ]) {
    it(`is ${isForLinters ? '' : 'not '}just for linters in ${JSON.stringify(other)}`, async () => {
      assert.equal((await compareCode(path, one, other)).isForLinters, isForLinters);
    });
  }

  it('does not hide the line of the code that changed with it', async () => {
    const difference = await compareCode('a.js', 'f(1);\ng(1);\n', '// New.\nf(1);\ng(2);\n');

    assert.deepEqual(difference, { type: 'code', line: 3 });
  });
});
