import assert from 'node:assert/strict';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findTestCommand } from '../../src/core/runners';
import { tempFolder, tempRepo, writeFiles } from '../support/folders';
import { describeWith, outcomes, runIn, succeeds } from '../support/toolchains';

const manifest = (name, more = '') =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
const crate = (files, more = '[lib]\ndoctest = false\n') =>
  tempFolder({ 'Cargo.toml': manifest('calc', more), ...files });
const test = (name, body = '') => `#[test]\nfn ${name}() { ${body} }\n`;
const doctest = (code) => `/// \`\`\`\n/// ${code}\n/// \`\`\`\n`;

describeWith(
  'cargo test',
  () => succeeds('cargo', '--version'),
  () => {
    it('is found, goes on after a failure, and gives each test of a workspace its file', async () => {
      const root = crate(
        {
          'src/lib.rs': `mod parse;\n${test('bad', 'assert_eq!(1, 2)')}#[ignore]\n${test('later')}#[should_panic]\n${test('panics', 'panic!()')}`,
          'src/parse.rs': '#[cfg(test)]\nmod checks;\n',
          'src/parse/checks.rs': test(
            'deep',
            'std::process::Command::new("printf").arg("noise").status().unwrap();',
          ),
          'inner/Cargo.toml': manifest('in-ner'),
          'inner/src/lib.rs': `${doctest('assert_eq!(in_ner::one(), 1);')}${doctest('in_ner::new();')}pub fn one() -> u8 { 1 }\n`,
        },
        '[lib]\ndoctest = false\n[workspace]\nmembers = ["inner"]\n',
      );

      const report = await runIn(root, (await findTestCommand(root)).command);

      assert.deepEqual(outcomes(report), [
        'inner/src/lib.rs: one (doctest): missing-symbol',
        'inner/src/lib.rs: one (doctest): passed',
        'src/lib.rs: bad: failure',
        'src/lib.rs: later: skipped',
        'src/lib.rs: panics: passed',
        'src/parse/checks.rs: parse::checks::deep: passed',
      ]);
      const { signature, location } = report.tests.find(({ name }) => name === 'bad').failure;
      assert.deepEqual(
        [signature, location],
        ['assertion `left == right` failed left: 1 right: 2', { file: 'src/lib.rs', line: 3 }],
      );
      assert.deepEqual([report.gap, readdirSync(root).includes('target')], [undefined, false]);
    });

    it('reports a compile error as an error and a gap, and builds the files of a narrowed run apart', async () => {
      const root = crate({
        'src/lib.rs': `mod a;\n${test('in_root')}`,
        'src/a.rs': test('one') + test('two'),
        'tests/new.rs': test('new', 'calc::new();'),
        'tests/old.rs': test('old', 'panic!()'),
        Makefile: 'test:\n\tcargo test -q | tail -1\n',
      });
      const cacheDir = tempFolder();

      const whole = await runIn(root, 'make test', { cacheDir });
      const byFile = await runIn(root, 'make test', {
        cacheDir,
        only: { files: ['tests/new.rs', 'tests/old.rs', 'src/a.rs', 'tests/absent.rs'] },
      });
      const byName = await runIn(root, 'make test', {
        cacheDir,
        only: { files: ['src/a.rs', 'tests/old.rs'], names: ['a::two'] },
      });

      assert.deepEqual(
        whole.errors.map(({ file, failure }) => [file, failure.kind]),
        [['tests/new.rs', 'missing-symbol']],
      );
      assert.match(whole.gap, /could not build/);
      assert.deepEqual(outcomes(byFile), [
        'src/a.rs: a::one: passed',
        'src/a.rs: a::two: passed',
        'tests/old.rs: old: failure',
      ]);
      assert.deepEqual([outcomes(byName), byName.gap], [['src/a.rs: a::two: passed'], undefined]);
    });

    it('has a gap when a test exits with status 0 or overflows its stack', async () => {
      const root = crate({
        'src/lib.rs':
          test('exits', 'std::process::exit(0)') +
          test('loops', '#[allow(unconditional_recursion)] fn f() { f() } f()'),
      });
      const cacheDir = tempFolder();

      const [exited, overflowed] = [
        await runIn(root, 'cargo test', { cacheDir, filter: 'exits' }),
        await runIn(root, 'cargo test', { cacheDir, filter: 'loops' }),
      ];

      assert.deepEqual(
        [exited.exitCode, outcomes(overflowed)],
        [0, ['src/lib.rs: loops: failure']],
      );
      for (const { gap } of [exited, overflowed]) assert.match(gap, /cut off/);
    });

    it('never runs the binary of another copy, or of older contents with a newer time', async () => {
      const version = (n) => ({ 'src/lib.rs': test('is_one', `assert_eq!(${n}, 1)`) });
      const [copy, workspaceRoot] = [crate(version(2)), crate(version(1))];
      const request = { workspaceRoot, cacheDir: tempFolder() };
      const command = 'cargo test';
      process.env.CARGO_TARGET_DIR = tempFolder();
      try {
        assert.deepEqual(outcomes(await runIn(workspaceRoot, command, request)), [
          'src/lib.rs: is_one: passed',
        ]);
        assert.deepEqual(outcomes(await runIn(copy, command, request)), [
          'src/lib.rs: is_one: failure',
        ]);
        writeFiles(workspaceRoot, version(3));
        utimesSync(join(workspaceRoot, 'src/lib.rs'), 1000, 1000);
        assert.deepEqual(outcomes(await runIn(workspaceRoot, command, request)), [
          'src/lib.rs: is_one: failure',
        ]);
      } finally {
        delete process.env.CARGO_TARGET_DIR;
      }
    });

    it("takes the workspace's built dependencies into a copy, and builds the project anew", async () => {
      const dependency = tempRepo({
        'Cargo.toml': manifest('limits'),
        'build.rs': 'fn main() {}',
        'src/lib.rs': 'pub const ONE: u8 = 1;',
      });
      const needs = `[lib]\ndoctest = false\n[dependencies]\nlimits = { git = "${pathToFileURL(dependency)}" }\n`;
      const version = (n) =>
        crate({ 'src/lib.rs': test('is_one', `assert_eq!(${n}, limits::ONE)`) }, needs);
      const [copy, workspaceRoot] = [version(2), version(1)];
      const request = { workspaceRoot, cacheDir: tempFolder() };
      const command = `CARGO_HOME="${tempFolder()}" cargo test`;
      const first = await runIn(workspaceRoot, command, request);

      const second = await runIn(copy, command, request);

      assert.match(first.output, /Compiling limits/);
      assert.doesNotMatch(second.output, /Compiling limits/);
      assert.deepEqual(outcomes(second), ['src/lib.rs: is_one: failure']);
    });

    it('calls a crate that is not downloaded a set-up fault', async () => {
      const report = await runIn(
        crate({ 'src/lib.rs': '' }, '[dependencies]\nitoa = "=0.0.999"\n'),
        'CARGO_HOME=home cargo test --offline',
      );

      assert.equal(report.ending, 'setup-fault');
    });
  },
);
