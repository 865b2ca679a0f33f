import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { findAffected, readMonorepo } from '../../src/core/project';
import { findTestCommand } from '../../src/core/runners';
import { changedProject, toolchainCommand } from '../support/changed-project';
import { tempFolder } from '../support/folders';
import { assertVerified, checkOf } from '../support/project';
import {
  describeWith,
  describeWithPackage,
  nodeProject,
  runIn,
  succeeds,
} from '../support/toolchains';

const json = JSON.stringify;
const VERSION = { hash: 'a', mode: 'file' } as const;
const testNamed = (name, body = '') => `require('node:test').test('${name}', () => { ${body} });\n`;
const scripts = { test: 'node --test' };

/** In each project here, `app` depends on `core`, and `tool` stands alone. */
const WORKSPACES = {
  'package.json': json({ private: true, workspaces: ['packages/*'] }),
  'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
  'packages/app/package.json': json({
    name: 'app',
    version: '1.0.0',
    scripts,
    dependencies: { core: '*' },
  }),
  'packages/app/app.test.js': testNamed('app'),
  'packages/core/package.json': json({ name: 'core', version: '1.0.0', scripts }),
  'packages/core/index.js': 'exports.size = 1;\n',
  'packages/core/core.test.js': testNamed('core'),
  'packages/tool/package.json': json({ name: 'tool', version: '1.0.0', scripts }),
  'packages/tool/tool.test.js': testNamed('tool'),
};

/** The names of the tests that run once the command is narrowed to a change of this file. */
async function testsAffectedBy(path, files, testCommand) {
  const root = tempFolder(files);
  const askTool = async (command) => execSync(command, { cwd: root, encoding: 'utf8' });
  const monorepo = await readMonorepo({ root, testCommand, askTool });
  const { command, reason } = findAffected(monorepo, [{ path, before: VERSION, after: VERSION }]);
  const report = await runIn(root, command ?? assert.fail(reason));
  assert.equal(report.gap, undefined, report.output);
  return report.tests.map(({ name }) => name).sort();
}

describe('--affected', () => {
  it('holds one selection for every run of a verdict, and names its packages', async () => {
    const sized = testNamed('sized', "require('node:assert').equal(require('.').size, 2);");
    const project = changedProject(
      { ...WORKSPACES, 'packages/tool/tool.test.js': testNamed('tool', 'throw 1;') },
      {
        'packages/core/index.js': 'exports.size = 2;\n',
        'packages/core/core.test.js': testNamed('core') + sized,
      },
      'node --test',
    );

    const run = await project.check({ affected: true });

    assertVerified(run);
    assert.match(checkOf(run, 'tests-pass').detail, /^3 tests passed.*`app`, `core`\./);
    assert.match(checkOf(run, 'tests-intact').detail, /^2 original tests/);
  });

  const commands = {
    npm: 'npm test --workspaces',
    pnpm: `${toolchainCommand('pnpm')} -r test`,
    yarn: `${toolchainCommand('yarn')} workspaces run test`,
  };
  for (const [manager, command] of Object.entries(commands)) {
    const describeManager = manager === 'npm' ? describe : describeWithPackage;
    describeManager(manager, () => {
      it('tests a package and its dependents', async () => {
        const names = await testsAffectedBy('packages/core/index.js', WORKSPACES, command);
        assert.deepEqual(names, ['app', 'core']);
      });
    });
  }

  describeWith(
    'go',
    () => succeeds('go', 'version'),
    () => {
      it('tests a package and those whose tests import it', async () => {
        const testOf = (name, more = '') =>
          `package ${name}\nimport "testing"\n${more}\nfunc Test_${name}(t *testing.T) {}\n`;
        const files = {
          'go.mod': 'module example.test/m\ngo 1.21\n',
          'app/app_test.go': testOf('app', 'import _ "example.test/m/core"'),
          'core/core.go': 'package core\n',
          'core/core_test.go': testOf('core'),
          'tool/tool_test.go': testOf('tool'),
        };
        const names = await testsAffectedBy('core/core.go', files, 'go test ./...');
        assert.deepEqual(names, ['Test_app', 'Test_core']);
      });
    },
  );

  describeWith(
    'cargo',
    () => succeeds('cargo', '--version'),
    () => {
      it('tests a member and its dependents', async () => {
        const member = (name, dependencies = '') => ({
          [`${name}/Cargo.toml`]: `[package]\nname = "my_${name}"\nversion = "0.1.0"\n[lib]\ndoctest = false\n[dependencies]\n${dependencies}`,
          [`${name}/src/lib.rs`]: `#[test]\nfn in_${name}() {}\n`,
        });
        const files = {
          'Cargo.toml': '[workspace]\nmembers = ["app", "core", "tool"]\n',
          ...member('app', 'renamed = { package = "my_core", path = "../core" }\n'),
          ...member('core'),
          ...member('tool'),
        };
        const names = await testsAffectedBy('core/src/lib.rs', files, 'cargo test --workspace');
        assert.deepEqual(names, ['in_app', 'in_core']);
      });
    },
  );
});

describeWithPackage('vitest', () => {
  it("runs a package's tests from inside it, with the configuration of the root", async () => {
    const top = nodeProject(
      'vitest run',
      {
        'vitest.config.mjs': 'export default { test: { globals: true } };\n',
        'packages/app/package.json': json({ name: 'app' }),
        'packages/app/app.test.js': "test('app', () => {});\n",
        'packages/tool/tool.test.js': "test('tool', () => {});\n",
      },
      { workspaces: ['packages/*'] },
    );
    const root = join(top, 'packages/app');

    const report = await runIn(root, (await findTestCommand(root)).command);

    assert.deepEqual(
      report.tests.map(({ file, status }) => [file, status]),
      [['app.test.js', 'passed']],
    );
  });
});
