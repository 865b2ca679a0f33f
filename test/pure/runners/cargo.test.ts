import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import { cargoSteps } from '../../../src/core/runners/cargo/arguments';
import { fileOfTest, moduleFilesOf } from '../../../src/core/runners/cargo/modules';
import { tempFolder } from '../../support/folders';

describe('narrowing a cargo test command', () => {
  const targets = [
    { kind: 'lib', name: 'calc', filters: ['a::'] },
    { kind: 'test', name: 'cli', filters: [] },
  ];
  const steps = (command) =>
    cargoSteps(command.split(' '), { targets })?.map((step) =>
      step.join(' ').replace(/ --no-fail-fast.*never/, ''),
    );

  it('keeps the toolchain, the features and the harness options', () => {
    assert.deepEqual(steps('+beta test -F x -- --skip y'), [
      '+beta test -F x --lib -- --skip y a::',
      '+beta test -F x --test cli -- --skip y',
    ]);
  });

  it('never adds a target or a test that the command leaves out', () => {
    assert.deepEqual(
      [steps('test --lib fast'), steps('test --doc'), steps('build')],
      [['test fast --lib --'], [], undefined],
    );
  });
});

describe('the file of a Rust test', () => {
  const cases = {
    'a plain module': ['pub(crate) mod a;', 'a::test', 'a.rs'],
    'a module inside an inline one': ['mod b { #[cfg(test)] mod c; }', 'b::c::test', 'b/c/mod.rs'],
    'an inline module': ['mod a {} mod other;', 'a::test', 'lib.rs'],
    'a raw name': ['mod r#type;', 'r#type::test', 'type.rs'],
    'a path attribute': ['#[path = r"a.rs"]\n/// Doc.\n#[cfg(unix)] mod x;', 'x::test', 'a.rs'],
    'the module after a path attribute': ['#[path = "type.rs"] mod x; mod a;', 'a::test', 'a.rs'],
    'a macro': ['cfg_if! { if #[cfg(unix)] { #[path = "a.rs"] pub mod x; } }', 'x::test', 'a.rs'],
    'nested modules in a macro': ['cfg_rt!(mod b { mod c; });', 'b::c::test', 'b/c/mod.rs'],
    'a comment and a string': ['/* mod a; */ const S: &str = "mod a;";', 'a::test', 'lib.rs'],
    'a file with a syntax error': ['fn f() { let = ; }\nmod a;', 'a::test', 'a.rs'],
  };
  for (const [what, [text, test, file]] of Object.entries(cases)) {
    it(`is right for ${what}`, async () => {
      const root = tempFolder({ 'lib.rs': text, 'a.rs': '', 'type.rs': '', 'b/c/mod.rs': '' });

      const modules = await moduleFilesOf(join(root, 'lib.rs'));

      assert.equal(relative(root, fileOfTest(modules, test)), join(file));
    });
  }
});
