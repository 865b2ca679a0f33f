import assert from 'node:assert/strict';
import { findDroppedGuards } from '../../../src/core/evidence/rewriting/dropped-guards';
import { outlineStatements } from '../../../src/core/syntax/statements';

const JS = ['a.js', 'function f(a) {\n  if (!a) throw new RangeError("none");\n  return a;\n}\n'];
const PY = ['a.py', 'def f(a):\n    if not a:\n        raise ValueError("none")\n    return a\n'];
const GO = [
  'a.go',
  'package a\nfunc F(a int) (int, error) {\n\tif a == 0 { return 0, errors.New("none") }\n\treturn a, nil\n}\n',
];
const RS = ['a.rs', 'fn f(a: u8) -> R {\n    if a == 0 { return Err(E::None); }\n    Ok(a)\n}\n'];
const GUARD = /if .*(\n +raise.*)?/;

const ROWS = {
  'dropped in JavaScript': [JS, GUARD, '', [2]],
  'dropped in Python': [PY, GUARD, '', [3]],
  'dropped in Go': [GO, GUARD, '', [3]],
  'dropped in Rust': [RS, GUARD, '', [2]],
  'given another class': [JS, 'RangeError', 'TypeError', [2]],
  'turned into a default': [PY, /raise.*/, 'return None', [3]],
  reworded: [JS, 'none', 'empty', []],
  'under another condition': [JS, '!a', 'a === 0', []],
  'moved with its function': [JS, 'f(a)', 'g(a)', []],
  'gone with its function': [JS, /[^]*/, '', []],
  'left to a validator': [PY, GUARD, 'require_value(a)', []],
  'left to a function that gives an error': [
    GO,
    GUARD,
    'if err := ok(a); err != nil { return 0, err }',
    [],
  ],
  'left to the question mark': [RS, GUARD, 'let a = positive(a)?;', []],
};

describe('a guard of a function', () => {
  for (const [name, [[path, text], from, to, lines]] of Object.entries(ROWS)) {
    it(`is ${lines.length > 0 ? '' : 'not '}missed when it is ${name}`, async () => {
      const old = await outlineStatements(path, text);
      const present = await outlineStatements(path, text.replace(from, to));

      const dropped = findDroppedGuards([{ old, present }]).get(path);

      assert.deepEqual(
        dropped.map(({ line }) => line),
        lines,
      );
    });
  }
});
